import {
  Circle,
  Hash,
  Highlighter,
  Keyboard,
  type LucideIcon,
  Magnet,
  MousePointer2,
  Redo2,
  Slash,
  Square,
  Type,
  Undo2,
  ZoomIn,
  ZoomOut,
} from "lucide-preact";
import type { JSX } from "preact";
import { Button } from "../../components/Button";
import { Dialog, showDialog } from "../../components/Dialog";
import { add, newShape, travel, typeNames, zoomBy } from "./actions";
import { Group, Toggle } from "./controls";
import type { Editor, Tool } from "./editor";
import { insertFigure } from "./FigureDialog";
import { shortcuts } from "./keys";

export const toolIcons: Record<Tool, LucideIcon> = {
  select: MousePointer2,
  rect: Square,
  ellipse: Circle,
  line: Slash,
  text: Type,
};

export function Toolbar({ editor }: { editor: Editor }): JSX.Element {
  const [view, pending] = [editor.view.value, editor.queue.value.length > 0];
  // A key or a screen reader cannot drag, so for them a tool adds its shape at once.
  const pick = (tool: Tool, event: MouseEvent): void => {
    if (tool !== "select" && event.detail === 0) add(editor, newShape(editor, tool));
    else editor.tool.value = tool;
  };
  const fit = (): void => {
    editor.zoom.value = editor.zoom.peek() === undefined ? 1 : undefined;
  };
  const percent = `${Math.round(editor.scale.value * 100)}%`;
  return (
    <div class="visual-toolbar">
      <Group label="Tools">
        {(Object.keys(toolIcons) as Tool[]).map((tool) => (
          <Toggle
            key={tool}
            icon={toolIcons[tool]}
            label={typeNames[tool] ?? "Select"}
            on={editor.tool.value === tool}
            onClick={(event) => pick(tool, event)}
          />
        ))}
        <Button kind="quiet" icon={Hash} onClick={() => insertFigure(editor)}>
          Insert a figure
        </Button>
      </Group>
      <Group label="History">
        <Button
          kind="quiet"
          icon={Undo2}
          label="Undo"
          disabled={!view?.can_undo && !pending}
          onClick={() => travel(editor, "undo")}
        />
        <Button
          kind="quiet"
          icon={Redo2}
          label="Redo"
          disabled={!view?.can_redo}
          onClick={() => travel(editor, "redo")}
        />
      </Group>
      <Group label="View">
        <Toggle
          icon={Magnet}
          label="Snap to other shapes"
          on={editor.snapping.value}
          onClick={() => {
            editor.snapping.value = !editor.snapping.peek();
          }}
        />
        <Toggle
          icon={Highlighter}
          label="Underline the figures"
          on={editor.underlining.value}
          onClick={() => {
            editor.underlining.value = !editor.underlining.peek();
          }}
        />
        <Button kind="quiet" icon={ZoomOut} label="Zoom out" onClick={() => zoomBy(editor, 0.8)} />
        <Button
          kind="quiet"
          label={`${percent}: ${editor.zoom.value ? "fit the page" : "show the real size"}`}
          onClick={fit}
        >
          {percent}
        </Button>
        <Button kind="quiet" icon={ZoomIn} label="Zoom in" onClick={() => zoomBy(editor, 1.25)} />
        <Button kind="quiet" icon={Keyboard} label="Keys" onClick={showKeys} />
      </Group>
    </div>
  );
}

function showKeys(): void {
  void showDialog((close) => (
    <Dialog title="Keys" onClose={close}>
      <p class="muted">They work while the page has the focus. On a Mac, ⌘ stands for Ctrl.</p>
      <dl class="visual-shortcuts">
        {shortcuts.map(([keys, does]) => (
          <div key={does}>
            <dt>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
      <p class="muted">While you drag, Shift keeps it straight or in proportion, and Alt stops it snapping.</p>
    </Dialog>
  ));
}

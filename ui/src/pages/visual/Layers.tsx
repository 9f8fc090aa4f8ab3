import { ChevronDown, ChevronsDown, ChevronsUp, ChevronUp } from "lucide-preact";
import type { JSX } from "preact";
import { Button } from "../../components/Button";
import { Checkbox, toggled } from "../../components/Fields";
import { Paged } from "../../components/Paged";
import { nameOf, restack } from "./actions";
import { Group } from "./controls";
import type { Editor, Tool } from "./editor";
import { toolIcons } from "./Toolbar";

const moves = [
  ["Bring to the front", ChevronsUp, Infinity],
  ["Bring forward", ChevronUp, 1],
  ["Send backward", ChevronDown, -1],
  ["Send to the back", ChevronsDown, -Infinity],
] as const;

export function Restack({ editor }: { editor: Editor }): JSX.Element {
  const none = editor.selected.value.length === 0;
  return (
    <Group label="Order">
      {moves.map(([label, icon, layers]) => (
        <Button
          key={label}
          kind="quiet"
          icon={icon}
          label={label}
          disabled={none}
          onClick={() => restack(editor, layers)}
        />
      ))}
    </Group>
  );
}

/** Every shape, the front one first. Its boxes select several without a Shift key. */
export function Layers({ editor }: { editor: Editor }): JSX.Element {
  const selection = editor.selection.value;
  return (
    <>
      <div class="visual-section row spread">
        <small>Front to back</small>
        <Restack editor={editor} />
      </div>
      <Paged items={editor.shapes.value.toReversed()}>
        {(shown) => (
          <ul class="visual-layers">
            {shown.map((shape) => {
              const [Icon, chosen] = [toolIcons[shape.type as Tool], selection.has(shape.id)];
              return (
                <li key={shape.id} class={chosen ? "chosen" : undefined}>
                  <Checkbox
                    label={`Also select ${nameOf(shape)}`}
                    checked={chosen}
                    onChange={(on) => editor.select(toggled(selection, shape.id, on))}
                  />
                  <button type="button" onClick={() => editor.select([shape.id])}>
                    <Icon size={14} aria-hidden="true" />
                    <span>{nameOf(shape)}</span>
                  </button>
                </li>
              );
            })}
          </ul>
        )}
      </Paged>
    </>
  );
}

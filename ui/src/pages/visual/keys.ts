// The keys that work while the page has the focus.
import {
  add,
  copy,
  type Drawable,
  describe,
  duplicate,
  grow,
  move,
  newShape,
  paste,
  remove,
  restack,
  selectNext,
  slide,
  travel,
  write,
  zoomBy,
} from "./actions";
import type { Editor } from "./editor";
import { insertFigure } from "./FigureDialog";
import type { Point } from "./geometry";

/** Each entry is some keys, and what they do. */
export const shortcuts: [string[], string][] = [
  [["R", "O", "L", "T"], "Add a rectangle, an ellipse, a line or text"],
  [["F"], "Insert a figure from a cell"],
  [["N", "P"], "Select the next or the previous shape"],
  [["Ctrl+A", "Esc"], "Select everything, or nothing"],
  [["Enter"], "Edit the text, or write in the shape; Esc ends that"],
  [["Arrows"], "Nudge by 1, or with Shift by 10"],
  [["Ctrl+Arrows"], "Move until it lines up with something"],
  [["Alt+Arrows"], "Resize by 1, or with Shift by 10"],
  [["]", "["], "Bring forward, or send back; with Shift, all the way"],
  [["Ctrl+D", "Delete"], "Duplicate, or delete"],
  [["Ctrl+C", "Ctrl+V"], "Copy, or paste, within the page"],
  [["Ctrl+Z", "Ctrl+Y"], "Undo, or redo"],
  [["+", "−", "0"], "Zoom in, zoom out, or fit"],
];

const arrows: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** Returns what a key does to the history. These also work from the editor's buttons. */
export function historyKey(
  editor: Editor,
  { key, ctrlKey, metaKey, shiftKey }: KeyboardEvent,
): (() => void) | undefined {
  const letter = key.toLowerCase();
  if (!(ctrlKey || metaKey) || (letter !== "z" && letter !== "y")) return undefined;
  return () => travel(editor, letter === "y" || shiftKey ? "redo" : "undo");
}

/** Returns what a key does on the page, if anything. */
export function stageKey(editor: Editor, event: KeyboardEvent): (() => void) | undefined {
  // AltGr, which types [ and ] on many keyboards, reports itself as Ctrl and Alt.
  const command = (event.ctrlKey && !event.altKey) || event.metaKey;
  const way = arrows[event.key];
  if (way) {
    if (editor.selected.peek().length === 0) return undefined; // they scroll
    const step = event.shiftKey ? 10 : 1;
    const by = { x: way.x * step, y: way.y * step };
    return () => (command ? slide(editor, way) : event.altKey ? grow(editor, by) : move(editor, by));
  }
  const adding = (type: Drawable) => () => add(editor, newShape(editor, type));
  const select = (ids: string[]): void => {
    editor.select(ids);
    editor.tool.value = "select";
    editor.said.value = describe(editor.selected.peek());
  };
  const keys: Record<string, () => void> = command
    ? {
        a: () => select(editor.shapes.peek().map(({ id }) => id)),
        c: () => copy(editor),
        v: () => paste(editor),
        d: () => duplicate(editor),
      }
    : {
        r: adding("rect"),
        o: adding("ellipse"),
        l: adding("line"),
        t: adding("text"),
        f: () => insertFigure(editor),
        n: () => selectNext(editor, 1),
        p: () => selectNext(editor, -1),
        enter: () => write(editor),
        escape: () => select([]),
        delete: () => remove(editor),
        backspace: () => remove(editor),
        "]": () => restack(editor, 1),
        "[": () => restack(editor, -1),
        "}": () => restack(editor, Infinity),
        "{": () => restack(editor, -Infinity),
        "+": () => zoomBy(editor, 1.25),
        "=": () => zoomBy(editor, 1.25),
        "-": () => zoomBy(editor, 0.8),
        "0": () => {
          editor.zoom.value = undefined;
        },
      };
  return keys[event.key.toLowerCase()];
}

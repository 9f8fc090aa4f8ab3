// What can be done to the selection, whether by a pointer, a key or a button.
import { count } from "../../app/words";
import type { Edit, Editor, Tool } from "./editor";
import {
  type Box,
  boundsOf,
  boxOf,
  fontSize,
  holds,
  lineHeight,
  nearest,
  type Point,
  railsAround,
  railsOf,
  type Shape,
  tidy,
} from "./geometry";

export type Drawable = Exclude<Tool, "select">;

export const typeNames: Record<string, string> = { rect: "Rectangle", ellipse: "Ellipse", line: "Line", text: "Text" };

export function nameOf(shape: Shape): string {
  const words = shape.text?.replace(/\s+/g, " ").trim();
  return words ? words.slice(0, 80) : `${typeNames[shape.type]} “${shape.id}”`;
}

export function describe(shapes: Shape[]): string {
  const [only] = shapes;
  return only && shapes.length === 1 ? nameOf(only) : count(shapes.length, "shape");
}

/** As describe, for the middle of a sentence. */
export function quoted(shapes: Shape[]): string {
  return shapes.length === 1 && shapes[0]?.text?.trim() ? `“${describe(shapes)}”` : describe(shapes);
}

/** What new text says, until it is typed over. */
export const newText = "Text";

const fresh: Record<Drawable, Partial<Shape> & { w: number; h: number }> = {
  rect: { w: 240, h: 140, fill: "tint", stroke: "accent", radius: 8 },
  ellipse: { w: 140, h: 140, fill: "accent" },
  line: { w: 240, h: 0, stroke: "muted", stroke_w: 2 },
  text: { w: 360, h: 29, text: newText },
};

/** Hands out ids such as rect-3 that no shape has. */
function idMaker(editor: Editor): (type: string) => string {
  const taken = new Set(editor.shapes.peek().map(({ id }) => id));
  let n = 1;
  return (type) => {
    while (taken.has(`${type}-${n}`)) n++;
    return `${type}-${n++}`;
  };
}

/** A new shape with its corner at a point, or else in the middle of the page. */
export function newShape(editor: Editor, type: Drawable, at?: Point): Shape {
  const { w, h } = fresh[type];
  const { x, y } = at ?? { x: (editor.canvas.w - w) / 2, y: (editor.canvas.h - h) / 2 };
  const shape = { id: idMaker(editor)(type), type, x: Math.round(x), y: Math.round(y), ...fresh[type] };
  return at && type === "text" ? { ...shape, w: roomAt(editor, shape) } : shape;
}

/** The least room that new text leaves to the edge of its card. */
const padding = 12;

/** How wide new text can be, and still wrap inside the card or the page that it starts on. */
function roomAt(editor: Editor, text: Shape): number {
  const narrowest = 60;
  const page = { x: 0, y: 0, ...editor.canvas };
  const card = editor.shapes.peek().findLast((shape) => isCard(shape) && holds(shape, { ...text, w: 0, h: 0 })) ?? page;
  return Math.max(Math.min(text.w, Math.round(card.x + card.w - text.x - padding)), narrowest);
}

function isCard({ type }: Shape): boolean {
  return type === "rect" || type === "ellipse";
}

/** New text in the middle of the one rectangle or ellipse that is selected, or else of the page. */
export function newTextInside(editor: Editor, fields: Partial<Shape> = {}): Shape {
  const text = { ...newShape(editor, "text"), ...fields };
  const [card, other] = editor.selected.peek();
  if (!card || other || !isCard(card)) return text;
  const w = Math.max(card.w - 2 * padding, card.w / 2);
  const size = Math.min(fontSize(text), Math.max(Math.floor(w / 5), 12)); // so that a figure stays on one line
  const h = Math.round(size * lineHeight);
  const color = ["deep", "accent", "ink", "muted"].includes(card.fill ?? "") ? { color: "white" } : {};
  const box = { x: card.x + (card.w - w) / 2, y: card.y + (card.h - h) / 2, w, h };
  return { ...text, ...placeOf(box), ...color, size, align: "center" };
}

function placeOf({ x, y, w, h }: Box): Record<string, number> {
  return { x: tidy(x), y: tidy(y), w: tidy(w), h: tidy(h) };
}

export function add(editor: Editor, shape: Shape): void {
  editor.edit([{ op: "add", node: { ...shape, ...placeOf(shape) } }]);
  editor.select([shape.id]);
  editor.tool.value = "select";
  editor.said.value = `Added ${nameOf(shape)}`;
  if (shape.type === "text") startTyping(editor);
  else editor.focus();
}

export function startTyping(editor: Editor): void {
  const [shape, other] = editor.selected.peek();
  if (shape?.type !== "text" || other) return;
  const text = (shape.text ?? "").replace(/\r\n?/g, "\n");
  editor.typing.value = { id: shape.id, text };
}

/** Edits the selected text, or starts text in the selected rectangle or ellipse. */
export function write(editor: Editor): void {
  const [shape, other] = editor.selected.peek();
  if (shape && !other && isCard(shape)) add(editor, newTextInside(editor));
  else startTyping(editor);
}

/** Sets fields on those of the selected shapes that are of some types. Undefined takes one away. */
export function style(editor: Editor, fields: Partial<Shape>, types?: string[]): void {
  const unset = Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [name] : []));
  const set = Object.fromEntries(Object.entries(fields).filter(([name]) => !unset.includes(name)));
  const shapes = editor.selected.peek().filter(({ type }) => !types || types.includes(type));
  editor.edit(shapes.map(({ id }) => ({ op: "update", id, set, unset })));
}

export function reshape(editor: Editor, shape: Shape, joins?: string): void {
  const line = shape.type === "line" ? { flip: Boolean(shape.flip), rotate: shape.rotate ?? 0 } : {};
  editor.edit([{ op: "update", id: shape.id, set: { ...placeOf(shape), ...line } }], { joins });
  editor.said.value = `${Math.round(shape.w)} by ${Math.round(shape.h)}`;
}

function moving({ id, x, y }: Shape, by: Partial<Point>): Edit {
  return { op: "update", id, set: { x: tidy(x + (by.x ?? 0)), y: tidy(y + (by.y ?? 0)) } };
}

export function move(editor: Editor, by: Point): void {
  const shapes = editor.selected.peek();
  if (shapes.length === 0) return;
  editor.edit(
    shapes.map((shape) => moving(shape, by)),
    { joins: `move ${[...editor.selection.peek()]}` },
  );
  const { x, y } = boundsOf(editor.selected.peek());
  editor.said.value = `At ${Math.round(x)}, ${Math.round(y)}`;
}

export function grow(editor: Editor, by: Point): void {
  const [shape, other] = editor.selected.peek();
  if (!shape || other) return;
  const [w, h] = [Math.max(shape.w + by.x, 0), by.y ? Math.max(boxOf(shape).h + by.y, 0) : shape.h];
  reshape(editor, { ...shape, w, h }, `grow ${shape.id}`);
}

/** Moves the selection one way until it next lines up with something. */
export function slide(editor: Editor, way: Point): void {
  const shapes = editor.selected.peek();
  if (shapes.length === 0) return;
  const axis = way.x ? "x" : "y";
  const others = editor.shapes.peek().filter(({ id }) => !editor.selection.peek().has(id));
  const onward = (distance: number): boolean => distance * way[axis] > 0.01;
  const stop = nearest(railsOf(boundsOf(shapes))[axis], railsAround(editor.canvas, others)[axis], onward);
  if (stop) move(editor, { x: 0, y: 0, [axis]: stop.move });
}

/** Lines up the shapes' starts (0), centres (1) or ends (2): with each other, or one shape with the page. */
export function align(editor: Editor, axis: "x" | "y", edge: 0 | 1 | 2): void {
  const shapes = editor.selected.peek();
  const at = (box: Box): number => railsOf(box)[axis][edge] ?? 0;
  const target = at(shapes.length > 1 ? boundsOf(shapes) : { x: 0, y: 0, ...editor.canvas });
  editor.edit(shapes.map((shape) => moving(shape, { [axis]: target - at(boundsOf([shape])) })));
  editor.said.value = `Aligned ${describe(shapes)}`;
}

/** Makes the gaps between the shapes equal. */
export function distribute(editor: Editor, axis: "x" | "y"): void {
  const [shapes, side] = [editor.selected.peek(), axis === "x" ? "w" : "h"] as const;
  const all = boundsOf(shapes);
  const boxes = shapes.map((shape) => ({ shape, box: boundsOf([shape]) })).sort((a, b) => a.box[axis] - b.box[axis]);
  const gap = boxes.reduce((left, { box }) => left - box[side], all[side]) / (boxes.length - 1);
  let next = all[axis];
  editor.edit(
    boxes.map(({ shape, box }) => {
      const edit = moving(shape, { [axis]: next - box[axis] });
      next += box[side] + gap;
      return edit;
    }),
  );
  editor.said.value = `Spaced ${describe(shapes)} evenly`;
}

/** Moves the selection some layers towards the front, or the back if negative. Its shapes keep their order. */
export function restack(editor: Editor, layers: number): void {
  const [shapes, selection] = [editor.shapes.peek(), editor.selection.peek()];
  const picked = shapes.flatMap(({ id }, at) => (selection.has(id) ? [{ id, at }] : []));
  const edits = (layers > 0 ? picked.reverse() : picked).map(({ id, at }, ahead): Edit => {
    const index = layers > 0 ? Math.min(at + layers, shapes.length - 1 - ahead) : Math.max(at + layers, ahead);
    return { op: "reorder", id, index };
  });
  editor.edit(edits);
  editor.said.value = layers > 0 ? "Brought forward" : "Sent back";
}

export function duplicate(editor: Editor, shapes = editor.selected.peek()): void {
  const newId = idMaker(editor);
  const copies = shapes.map(({ id, type, x, y }) => ({ id, set: { id: newId(type), x: x + 16, y: y + 16 } }));
  editor.edit(copies.map((copy) => ({ op: "duplicate", ...copy })));
  editor.select(copies.map(({ set }) => set.id));
  editor.said.value = `Duplicated ${describe(editor.selected.peek())}`;
}

export function copy(editor: Editor): void {
  editor.copied = editor.selection.peek();
  editor.said.value = `Copied ${describe(editor.selected.peek())}`;
}

/** Duplicates what was copied, so that its figures stay linked. The next paste steps on from this one. */
export function paste(editor: Editor): void {
  const shapes = editor.shapes.peek().filter(({ id }) => editor.copied?.has(id));
  if (shapes.length === 0) return;
  duplicate(editor, shapes);
  editor.copied = editor.selection.peek();
}

export function remove(editor: Editor): void {
  const shapes = editor.selected.peek();
  editor.edit(shapes.map(({ id }) => ({ op: "delete", id })));
  editor.select([]);
  editor.said.value = `Deleted ${describe(shapes)}`;
  editor.focus();
}

export function travel(editor: Editor, way: "undo" | "redo"): void {
  editor.stopTyping();
  editor.edit([], { travel: way });
  editor.said.value = way === "undo" ? "Undone" : "Redone";
}

/** Selects the shape after or before the selected one. */
export function selectNext(editor: Editor, step: 1 | -1): void {
  const shapes = editor.shapes.peek();
  const at = shapes.findLastIndex(({ id }) => editor.selection.peek().has(id));
  const next = shapes.at((at < 0 ? Math.min(step, 0) : at + step) % shapes.length);
  if (!next) return;
  editor.select([next.id]);
  editor.said.value = nameOf(next);
}

export function zoomBy(editor: Editor, factor: number): void {
  editor.zoom.value = Math.min(Math.max(editor.scale.peek() * factor, 0.02), 8);
}

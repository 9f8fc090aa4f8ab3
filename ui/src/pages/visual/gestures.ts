// Turns a mouse, a finger or a pen into edits.
import { batch } from "@preact/signals";
import { add, describe, move, newShape, reshape, startTyping } from "./actions";
import type { Editor, Gesture } from "./editor";
import {
  type Box,
  between,
  boundsOf,
  gripsOf,
  holds,
  isOn,
  nearest,
  type Point,
  pointOn,
  railsAround,
  railsOf,
  type Shape,
  spanning,
  stretched,
} from "./geometry";

/** A press, until it is released. */
interface Press {
  /** The ids of the shapes that a drag changes. */
  holds: string[];
  drag(to: Point, event: PointerEvent): Gesture;
  drop(gesture: Gesture): void;
  /** Is called in place of drop if the pointer has not moved. */
  tap?(): void;
}

/** In screen pixels: how near is on something, and how far is a drag. */
const reachOf = (event: PointerEvent): number => (event.pointerType === "touch" ? 12 : 5);
const snapReach = 6;

export class Pointers {
  private readonly down = new Map<number, Point>();
  private press?: Press & { from: Point };

  constructor(
    private readonly editor: Editor,
    private readonly sheet: () => DOMRect | undefined,
  ) {}

  private at(event: PointerEvent): Point {
    const [{ left = 0, top = 0 } = {}, scale] = [this.sheet(), this.editor.scale.peek()];
    return { x: (event.clientX - left) / scale, y: (event.clientY - top) / scale };
  }

  readonly onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    const from = { x: event.clientX, y: event.clientY };
    this.down.set(event.pointerId, from);
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    this.editor.stopTyping();
    this.editor.focus();
    this.cancel();
    if (this.down.size === 1) this.press = { ...this.begin(event), from };
  };

  readonly onPointerMove = (event: PointerEvent): void => {
    const { editor, press, down } = this;
    const last = down.get(event.pointerId);
    if (!last) return;
    down.set(event.pointerId, { x: event.clientX, y: event.clientY });
    if (down.size > 1) editor.stage?.scrollBy((last.x - event.clientX) / 2, (last.y - event.clientY) / 2);
    if (!press) return;
    const distance = Math.hypot(event.clientX - press.from.x, event.clientY - press.from.y);
    if (!editor.held.peek() && distance < reachOf(event) * 0.7) return;
    const gesture = press.drag(this.at(event), event);
    batch(() => {
      editor.held.value ??= new Set(press.holds);
      editor.gesture.value = gesture;
    });
  };

  readonly onPointerUp = (event: PointerEvent): void => {
    const { editor, press } = this;
    const gesture = editor.held.peek() && editor.gesture.peek();
    this.down.delete(event.pointerId);
    batch(() => {
      this.cancel();
      if (event.type === "pointercancel") return;
      if (gesture) press?.drop(gesture);
      else press?.tap?.();
    });
  };

  cancel(): void {
    this.press = undefined;
    batch(() => {
      [this.editor.held.value, this.editor.gesture.value] = [undefined, {}];
    });
  }

  private begin(event: PointerEvent): Press {
    const { editor } = this;
    const [from, reach, tool] = [this.at(event), reachOf(event) / editor.scale.peek(), editor.tool.peek()];
    if (tool !== "select") return drawing(editor, newShape(editor, tool, from), event);

    const [only, other] = editor.selected.peek();
    if (only && !other) {
      // A grip takes no more than a third of a small shape, which could otherwise not be moved.
      const inside = only.type !== "line" && isOn(only, from, 0);
      const { w, h } = boundsOf([only]);
      const near = inside ? Math.min(reach * 1.5, w / 3, h / 3) : reach * 1.5;
      const away = (grip: Point): number => Math.hypot(pointOn(only, grip).x - from.x, pointOn(only, grip).y - from.y);
      const [grip] = gripsOf(only).sort((a, b) => away(a) - away(b));
      if (grip && away(grip) <= near) return resizing(editor, only, grip, from);
    }
    // A ground that fills the page is picked in Layers, so that a drag across it can select.
    const page = { x: 0, y: 0, ...editor.canvas };
    const pickable = (shape: Shape): boolean => editor.selection.peek().has(shape.id) || !holds(shape, page);
    const hit = editor.shapes.peek().findLast((shape) => isOn(shape, from, reach) && pickable(shape));
    const adding = event.shiftKey || event.ctrlKey || event.metaKey;
    return hit ? dragging(editor, hit, from, adding) : banding(editor, from, adding);
  }
}

/** Returns what moves a box onto the lines of the shapes that are not held, or else onto whole pixels. */
function snapper(
  editor: Editor,
  held: string[],
): (box: Box, event: PointerEvent) => { by: Point; guides: Partial<Point> } {
  const left = new Set(held);
  const rails = railsAround(
    editor.canvas,
    editor.shapes.peek().filter(({ id }) => !left.has(id)),
  );
  return (box, event) => {
    const reach = editor.snapping.peek() && !event.altKey ? snapReach / editor.scale.peek() : -1;
    const [x, y] = (["x", "y"] as const).map((axis) =>
      nearest(railsOf(box)[axis], rails[axis], (distance) => Math.abs(distance) <= reach),
    );
    const by = { x: x?.move ?? Math.round(box.x) - box.x, y: y?.move ?? Math.round(box.y) - box.y };
    return { by, guides: { x: x?.rail, y: y?.rail } };
  };
}

function pointSnapper(editor: Editor, held: string[]): (at: Point, event: PointerEvent) => [Point, Partial<Point>] {
  const snap = snapper(editor, held);
  return (at, event) => {
    const { by, guides } = snap({ ...at, w: 0, h: 0 }, event);
    return [{ x: at.x + by.x, y: at.y + by.y }, guides];
  };
}

function drawing(editor: Editor, shape: Shape, event: PointerEvent): Press {
  const snap = pointSnapper(editor, []);
  const [from] = snap(shape, event);
  return {
    holds: [],
    drag(at, event) {
      const [to, guides] = snap(at, event);
      const [across, down] = [to.x - from.x, to.y - from.y];
      if (shape.type === "line") {
        const level = Math.abs(across) > Math.abs(down) ? { x: to.x, y: from.y } : { x: from.x, y: to.y };
        return { shape: { ...shape, ...between(from, event.shiftKey ? level : to) }, guides };
      }
      const square = { x: to.x, y: from.y + Math.sign(down) * Math.abs(across) };
      return { shape: { ...shape, ...spanning([from, event.shiftKey ? square : to]) }, guides };
    },
    drop: (gesture) => add(editor, gesture.shape ?? shape),
    tap: () => add(editor, { ...shape, ...from }),
  };
}

function resizing(editor: Editor, shape: Shape, grip: Point, from: Point): Press {
  const [snap, start] = [pointSnapper(editor, [shape.id]), pointOn(shape, grip)];
  return {
    holds: [shape.id],
    drag(at, event) {
      const [to, { x, y }] = snap({ x: start.x + at.x - from.x, y: start.y + at.y - from.y }, event);
      const guides = { x: grip.x === 0.5 ? undefined : x, y: grip.y === 0.5 ? undefined : y };
      return { shape: stretched(shape, grip, to, event.shiftKey), guides };
    },
    drop: (gesture) => reshape(editor, gesture.shape ?? shape),
  };
}

function dragging(editor: Editor, hit: Shape, from: Point, adding: boolean): Press {
  const before = editor.selection.peek();
  if (!before.has(hit.id)) editor.select(adding ? [...before, hit.id] : [hit.id]);
  editor.said.value = describe(editor.selected.peek());
  const held = [...editor.selection.peek()];
  const [snap, start] = [snapper(editor, held), boundsOf(editor.selected.peek())];
  return {
    holds: held,
    drag(at, event) {
      const [x, y] = [at.x - from.x, at.y - from.y];
      const { by, guides } = snap({ ...start, x: start.x + x, y: start.y + y }, event);
      const offset = { x: x + by.x, y: y + by.y };
      if (!event.shiftKey) return { offset, guides };
      const axis = Math.abs(x) > Math.abs(y) ? "x" : "y";
      return { offset: { x: 0, y: 0, [axis]: offset[axis] }, guides: { [axis]: guides[axis] } };
    },
    drop: ({ offset }) => offset && move(editor, offset),
    tap() {
      if (!before.has(hit.id)) return;
      if (adding) editor.select([...before].filter((id) => id !== hit.id));
      else if (before.size > 1) editor.select([hit.id]);
      else startTyping(editor);
    },
  };
}

/** Where the letters of each text are, by its id. Its box cannot be seen, and is often much wider. */
function lettersOn(stage: HTMLElement | null): Map<string, Box> {
  const boxes = new Map<string, Box>();
  for (const text of stage?.querySelectorAll<SVGTextElement>(".visual-shapes text") ?? []) {
    const { x, y, width: w, height: h } = text.getBBox();
    if (w > 0) boxes.set(text.getAttribute("data-id") ?? "", { x, y, w, h });
  }
  return boxes;
}

function banding(editor: Editor, from: Point, adding: boolean): Press {
  const kept = adding ? [...editor.selection.peek()] : [];
  editor.select(kept);
  return {
    holds: [],
    drag: (at) => ({ band: spanning([from, at]) }),
    drop({ band }) {
      const letters = lettersOn(editor.stage);
      const seen = (shape: Shape): Box => (!shape.rotate && letters.get(shape.id)) || boundsOf([shape]);
      const isCaught = (shape: Shape): boolean =>
        Boolean(band && (holds(band, boundsOf([shape])) || holds(band, seen(shape))));
      const caught = editor.shapes.peek().filter(isCaught);
      editor.select([...kept, ...caught.map(({ id }) => id)]);
      editor.said.value = describe(editor.selected.peek());
    },
  };
}

// The state of one open page. The draft and its history are tieout's: an edit is
// shown at once, sent in its turn, and then replaced by what tieout made of it.
import { batch, computed, signal } from "@preact/signals";
import { call } from "../../api/client";
import { Failure, failureOf } from "../../api/failure";
import type { Input, Schema } from "../../api/types";
import { route } from "../../app/router";
import type { Box, Point, Shape } from "./geometry";

export type View = Schema["PageView"];
export type Edit = Schema["SceneEdit"];
export type Tool = "select" | "rect" | "ellipse" | "line" | "text";

/** A step of editing, or a step back or forward. */
type Request = Pick<Input<"edit_page">, "edits" | "cell"> & { travel?: "undo" | "redo"; joins?: string };

/** What a pointer is doing. Only what shows it is drawn again as it changes. */
export interface Gesture {
  offset?: Point;
  /** A shape that is being drawn or resized. */
  shape?: Shape;
  band?: Box;
  guides?: Partial<Point>;
}

export class Editor {
  readonly view = signal<View | undefined>(undefined);
  readonly error = signal<Failure | undefined>(undefined);
  /** Edits that were not made, because someone else had changed the same shapes or tieout could not take them. */
  readonly refused = signal<Request[]>([]);
  readonly queue = signal<Request[]>([]);
  readonly selection = signal<ReadonlySet<string>>(new Set());
  readonly tool = signal<Tool>("select");
  readonly snapping = signal(true);
  readonly underlining = signal(true);
  /** Screen pixels to one of the page's. Without a zoom the page fits the stage. */
  readonly zoom = signal<number | undefined>(undefined);
  readonly fitting = signal(1);
  readonly scale = computed(() => this.zoom.value ?? this.fitting.value);
  readonly gesture = signal<Gesture>({});
  /** The ids of the shapes that a gesture has hold of, while there is one. */
  readonly held = signal<ReadonlySet<string> | undefined>(undefined);
  /** The text that is being typed into, and what it now says. */
  readonly typing = signal<{ id: string; text: string } | undefined>(undefined);
  /** The last thing done, for screen readers. */
  readonly said = signal("");
  readonly shapes = computed(() =>
    this.queue.value.flatMap(({ edits, cell }) => (cell ? [] : edits)).reduce(foresee, this.view.value?.shapes ?? []),
  );
  readonly selected = computed(() => this.shapes.value.filter(({ id }) => this.selection.value.has(id)));
  readonly busy = computed(() => Boolean(this.queue.value.length || this.held.value || this.typing.value));

  stage: HTMLElement | null = null;
  /** Where typing last stopped, in characters. A figure is inserted there. */
  caret?: { id: string; at: number };
  /** The ids of the shapes that a paste duplicates. */
  copied?: ReadonlySet<string>;
  private sending: Promise<void> | undefined;
  private answers = 0;
  /** Edits may still be on their way after the person has gone to another project. */
  private readonly options = { project: route.peek().project, quiet: true };

  constructor(readonly file: string) {}

  get canvas(): Schema["SceneCanvas"] {
    return this.view.value?.canvas ?? { w: 0, h: 0 };
  }

  /** Takes up what others have changed. It gives false if that would have pulled the page from under an edit. */
  async look(): Promise<boolean> {
    const answers = ++this.answers;
    const answer = await call("read_page", { file: this.file }, this.options).catch(failureOf);
    if (answers !== this.answers || this.busy.peek()) return false;
    if (answer instanceof Failure) this.error.value = answer;
    else this.show(answer);
    return true;
  }

  /** Shapes that are as they were stay the same objects, so that they are not drawn again. */
  show(view: View): void {
    const old = this.view.peek();
    const known = new Map(old?.shapes.map((shape) => [JSON.stringify(shape), shape]));
    const look = JSON.stringify(old?.look) === JSON.stringify(view.look) && old ? old.look : view.look;
    this.answers++;
    if (!old || this.error.peek()?.code === "bad_page") this.error.value = undefined;
    this.view.value = { ...view, look, shapes: view.shapes.map((shape) => known.get(JSON.stringify(shape)) ?? shape) };
  }

  select(ids: Iterable<string>): void {
    this.selection.value = new Set(ids);
  }

  /** Gives the keyboard back to the page. */
  focus(): void {
    this.stage?.focus({ preventScroll: true });
  }

  /** Steps that wait together and have the same joins, as those of a key that is held down, become one. */
  edit(edits: Edit[], more: Omit<Request, "edits"> = {}): void {
    if (edits.length === 0 && !more.travel) return;
    const queue = this.queue.peek();
    const last = queue.length > 1 ? queue.at(-1) : undefined;
    const replaces = more.joins !== undefined && last?.joins === more.joins;
    batch(() => {
      [this.error.value, this.refused.value] = [undefined, []];
      this.queue.value = [...(replaces ? queue.slice(0, -1) : queue), { edits, ...more }];
    });
    this.sending ??= this.send();
  }

  /** Makes the refused edits after all, on the page as it now is. */
  insist(): void {
    for (const { edits, ...more } of this.refused.peek()) this.edit(edits, more);
  }

  stopTyping(): void {
    const typed = this.typing.peek();
    if (!typed) return;
    const { id, text } = typed;
    const was = this.shapes.peek().find((shape) => shape.id === id);
    batch(() => {
      this.typing.value = undefined;
      if (!text.trim()) this.edit([{ op: "delete", id }]);
      else if (text !== was?.text?.replace(/\r\n?/g, "\n")) this.edit([{ op: "update", id, set: { text } }]);
    });
  }

  /** Waits until every edit is in the draft, and gives the draft's name and revision. It throws if one was refused. */
  async settled(): Promise<{ file: string; rev: string }> {
    this.stopTyping();
    if (this.sending) {
      await this.sending;
      const failure = this.error.peek();
      if (failure || this.refused.peek().length > 0) {
        throw failure ?? new Failure("stale_revision", "your last change was not made, because the page had changed");
      }
    }
    return { file: this.file, rev: this.view.peek()?.rev ?? "" };
  }

  private async send(): Promise<void> {
    for (let next = this.queue.peek()[0]; next; next = this.queue.peek()[0]) {
      const at = { file: this.file, rev: this.view.peek()?.rev ?? "" };
      try {
        const view = await (next.travel
          ? call("undo_page", { ...at, redo: next.travel === "redo" }, this.options)
          : call("edit_page", { ...at, edits: next.edits, cell: next.cell }, this.options));
        batch(() => {
          this.show(view);
          this.queue.value = this.queue.peek().slice(1);
        });
      } catch (thrown) {
        await this.recover(failureOf(thrown));
      }
    }
    this.sending = undefined;
  }

  /** If others have changed only other shapes, the edits are sent again. Otherwise the person decides. */
  private async recover(failure: Failure): Promise<void> {
    const stale = failure.code === "stale_revision";
    const fresh = stale ? await call("read_page", { file: this.file }, this.options).catch(() => undefined) : undefined;
    const [before, waiting] = [this.view.peek(), this.queue.peek()];
    batch(() => {
      if (!fresh) {
        [this.error.value, this.queue.value] = [failure, []];
        if (failure.code !== "bad_edit") this.refused.value = waiting;
        return;
      }
      this.show(fresh);
      const untouched = new Set(this.view.peek()?.shapes);
      const changed = new Set(before?.shapes.filter((shape) => !untouched.has(shape)).map(({ id }) => id));
      if (waiting.some(({ travel, edits }) => travel || edits.some(({ id }) => id && changed.has(id)))) {
        [this.refused.value, this.queue.value] = [waiting, []];
      }
    });
  }
}

/** The shapes as an edit will leave them. New text is not wrapped until tieout has measured it. */
function foresee(shapes: Shape[], { op, id, node, set, unset = [], index }: Edit): Shape[] {
  const at = shapes.findIndex((shape) => shape.id === id);
  const fields: Partial<Shape> = { ...node, ...set, ...Object.fromEntries(unset.map((name) => [name, undefined])) };
  const words = fields.text === undefined ? {} : { lines: fields.text.split("\n"), figures: undefined };
  const shape = { ...shapes[at], ...fields, ...words } as Shape;
  if (op === "add" || (op === "duplicate" && at >= 0)) return shapes.toSpliced(index ?? shapes.length, 0, shape);
  if (at < 0 || op === "insert") return shapes;
  if (op === "update") return shapes.with(at, shape);
  return op === "delete" ? shapes.toSpliced(at, 1) : shapes.toSpliced(at, 1).toSpliced(index ?? 0, 0, shape);
}

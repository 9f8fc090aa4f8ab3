import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { newText } from "./actions";
import { drawShape, type Look, paint, type Tones, turning } from "./Drawing";
import type { Editor } from "./editor";
import { boundsOf, boxOf, fontSize, gripsOf, lineHeight, pointOn, type Shape } from "./geometry";
import { Pointers } from "./gestures";
import { stageKey } from "./keys";

interface StageProps {
  editor: Editor;
  look: Look;
  tones: Tones;
}

/** The room around the page, in screen pixels. */
const margin = 20;
/** More shapes than this are lifted onto a layer of their own while they move, so that no frame paints them again. */
const many = 40;

export function Stage({ editor, look, tones }: StageProps): JSX.Element {
  const [stage, sheet] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const pointers = useMemo(() => new Pointers(editor, () => sheet.current?.getBoundingClientRect()), [editor, sheet]);
  const { w, h } = editor.canvas;
  const scale = editor.scale.value;
  useLayoutEffect(() => {
    const element = stage.current;
    if (!element) return;
    editor.stage = element;
    const observer = new ResizeObserver(() => {
      const fits = Math.min((element.offsetWidth - 2 * margin) / w, (element.offsetHeight - 2 * margin) / h);
      editor.fitting.value = Math.max(Math.floor(fits * 1000) / 1000, 0.005);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [editor, stage, w, h]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== stage.current) return;
    const act = editor.held.peek() ? () => event.key === "Escape" && pointers.cancel() : stageKey(editor, event);
    if (!act) return;
    event.preventDefault();
    act();
  };
  const typing = editor.typing.value && editor.shapes.value.find(({ id }) => id === editor.typing.value?.id);
  return (
    <div
      ref={stage}
      class="visual-stage"
      role="application"
      aria-label="The page"
      aria-describedby="visual-keys"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it is worked by keys
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <p id="visual-keys" hidden>
        N and P select a shape, the arrows move it, and Enter edits its text. The Keys button lists the rest.
      </p>
      <div class="visual-desk">
        {/* biome-ignore lint/a11y/noStaticElementInteractions: the stage has the keys for all of this */}
        <div
          class={`visual-pointers ${editor.tool.value}`}
          // Or Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
          onTouchMove={(event) => event.preventDefault()}
          onPointerDown={pointers.onPointerDown}
          onPointerMove={pointers.onPointerMove}
          onPointerUp={pointers.onPointerUp}
          onPointerCancel={pointers.onPointerUp}
          // A tap is followed by a mouse press, which would take the focus from the text that it has just opened.
          onMouseDown={(event) => event.preventDefault()}
        />
        <div ref={sheet} class="visual-sheet" style={{ width: `${w * scale}px`, height: `${h * scale}px` }}>
          <Shapes editor={editor} look={look} tones={tones} />
          <Marks editor={editor} look={look} />
          {typing && <Typing key={typing.id} editor={editor} shape={typing} look={look} />}
        </div>
      </div>
    </div>
  );
}

function Shapes({ editor, look, tones }: StageProps): JSX.Element {
  // Preact passes over an element that is the very one it drew last time.
  const draw = useMemo(() => {
    const drawn = new WeakMap<Shape, JSX.Element>();
    return (shape: Shape): JSX.Element => {
      const element = drawn.get(shape) ?? drawShape(shape, look, tones);
      drawn.set(shape, element);
      return element;
    };
  }, [look, tones]);
  const [shapes, held, typed] = [editor.shapes.value, editor.held.value, editor.typing.value?.id];
  const lifted = held && held.size > many;
  const frame = { viewBox: `0 0 ${editor.canvas.w} ${editor.canvas.h}`, "font-family": look.font_family };
  const inPlace = (shape: Shape): JSX.Element | null => {
    if (!held?.has(shape.id)) return shape.id === typed ? null : draw(shape);
    return lifted ? null : <Held key={shape.id} editor={editor} shape={shape} draw={draw} />;
  };
  return (
    <>
      <svg {...frame} class="visual-shapes" aria-hidden="true">
        {shapes.map(inPlace)}
      </svg>
      {lifted && (
        <Lifted editor={editor}>
          <svg {...frame} aria-hidden="true">
            {shapes.filter(({ id }) => held.has(id)).map(draw)}
          </svg>
        </Lifted>
      )}
    </>
  );
}

function Held({
  editor,
  shape,
  draw,
}: {
  editor: Editor;
  shape: Shape;
  draw: (shape: Shape) => JSX.Element;
}): JSX.Element {
  const { offset, shape: reshaped } = editor.gesture.value;
  return <g transform={offset && `translate(${offset.x} ${offset.y})`}>{draw(reshaped ?? shape)}</g>;
}

function Lifted({ editor, children }: { editor: Editor; children: JSX.Element }): JSX.Element {
  const [{ x, y } = { x: 0, y: 0 }, scale] = [editor.gesture.value.offset, editor.scale.value];
  return (
    <div class="visual-lifted" style={{ transform: `translate(${x * scale}px, ${y * scale}px)` }}>
      {children}
    </div>
  );
}

const noTones: Tones = new Map();

/** The selection's frames and grips, the guides, and whatever is being drawn. */
function Marks({ editor, look }: { editor: Editor; look: Look }): JSX.Element {
  const { w, h } = editor.canvas;
  const { offset, shape, band, guides } = editor.gesture.value;
  const selected = editor.selected.value;
  const all = useMemo(() => (selected.length > 1 ? boundsOf(selected) : undefined), [selected]);
  const framed = shape ? [shape] : selected.length > many ? [] : selected;
  const gripped = all || editor.typing.value ? undefined : framed[0];
  const grip = 8 / editor.scale.value;
  return (
    <svg class="visual-marks" viewBox={`0 0 ${w} ${h}`} aria-hidden="true">
      {shape && editor.tool.value !== "select" && drawShape(shape, look, noTones)}
      <g class="visual-frames" transform={offset && `translate(${offset.x} ${offset.y})`}>
        {framed.map((each) => {
          const { x, y, w, h } = boxOf(each);
          if (each.type !== "line")
            return <rect key={each.id} x={x} y={y} width={w} height={h} transform={turning(each)} />;
          const ends = gripsOf(each).map((end) => pointOn(each, end));
          return <polyline key={each.id} points={ends.map(({ x, y }) => `${x},${y}`).join(" ")} />;
        })}
        {all && <rect class="visual-all" x={all.x} y={all.y} width={all.w} height={all.h} />}
        {gripped &&
          gripsOf(gripped).map((share, i) => {
            const { x, y } = pointOn(gripped, share);
            return (
              <rect
                key={i}
                class="visual-grip"
                x={x - grip / 2}
                y={y - grip / 2}
                width={grip}
                height={grip}
                rx={grip / 4}
              />
            );
          })}
      </g>
      {band && <rect class="visual-band" x={band.x} y={band.y} width={band.w} height={band.h} />}
      {guides?.x !== undefined && <line class="visual-guide" x1={guides.x} x2={guides.x} y2={h} />}
      {guides?.y !== undefined && <line class="visual-guide" y1={guides.y} y2={guides.y} x2={w} />}
    </svg>
  );
}

/** A text area that lies exactly over the text that it edits. */
function Typing({ editor, shape, look }: { editor: Editor; shape: Shape; look: Look }): JSX.Element {
  const area = useRef<HTMLTextAreaElement>(null);
  const text = editor.typing.value?.text ?? "";
  useLayoutEffect(() => {
    area.current?.focus({ preventScroll: true });
    const { length } = area.current?.value ?? "";
    area.current?.setSelectionRange(area.current.value === newText ? 0 : length, length);
  }, []);
  useLayoutEffect(() => {
    if (!area.current) return;
    area.current.style.height = "0";
    area.current.style.height = `${area.current.scrollHeight}px`;
  });
  const note = ({ currentTarget: { value } }: { currentTarget: HTMLTextAreaElement }): void => {
    if (editor.typing.peek()) editor.typing.value = { id: shape.id, text: value };
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Escape" || (event.key === "Enter" && (event.ctrlKey || event.metaKey))) editor.focus();
  };
  const onBlur = (event: FocusEvent & { currentTarget: HTMLTextAreaElement }): void => {
    editor.caret = {
      id: shape.id,
      at: [...event.currentTarget.value.slice(0, event.currentTarget.selectionEnd)].length,
    };
    editor.stopTyping();
  };
  const scale = editor.scale.value;
  const style = {
    left: `${shape.x * scale}px`,
    // CSS sets a line's letters a little higher than a slide does.
    top: `${(shape.y + fontSize(shape) / 18) * scale}px`,
    width: `${Math.max(shape.w, 2 * fontSize(shape))}px`,
    transform: `scale(${scale})`,
    font: `${shape.bold ? 700 : 400} ${fontSize(shape)}px / ${lineHeight} ${look.font_family}`,
    color: paint(look, shape.color ?? "ink"),
    textAlign: shape.align,
  };
  return (
    <textarea
      ref={area}
      class="visual-typing"
      aria-label="Text"
      maxLength={2000}
      value={text}
      style={style}
      onInput={note}
      onKeyDown={onKeyDown}
      onBlur={onBlur}
    />
  );
}

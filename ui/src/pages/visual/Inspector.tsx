import {
  AlignCenterHorizontal,
  AlignCenterVertical,
  AlignEndHorizontal,
  AlignEndVertical,
  AlignHorizontalDistributeCenter,
  AlignStartHorizontal,
  AlignStartVertical,
  AlignVerticalDistributeCenter,
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  BoldIcon,
  Copy,
  Pencil,
  TextAlignCenter,
  TextAlignEnd,
  TextAlignStart,
  Trash,
} from "lucide-preact";
import type { JSX } from "preact";
import { Button } from "../../components/Button";
import { Badge } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import type { Look as Standing } from "../../documents/status";
import { explain } from "../../documents/WhyDialog";
import { align, distribute, duplicate, move, remove, startTyping, style } from "./actions";
import { Group, NumberField, Section, Swatches, Toggle } from "./controls";
import type { Look } from "./Drawing";
import type { Editor } from "./editor";
import { fontSize, type Shape } from "./geometry";
import { Restack } from "./Layers";

/** How a figure stands and where it comes from. It has an id once it is in the file. */
export type Origin = Standing & { source: string; id?: string };
/** They are by each figure's link. */
export type Origins = ReadonlyMap<string, Origin>;

interface InspectorProps {
  editor: Editor;
  look: Look;
  origins: Origins;
}

export function Inspector({ editor, look, origins }: InspectorProps): JSX.Element {
  const selected = editor.selected.value;
  if (selected.length === 0) {
    const resize = (side: string) => (length: number) => editor.edit([{ op: "canvas", set: { [side]: length } }]);
    return (
      <>
        <Section title="Page">
          <div class="visual-numbers">
            <NumberField label="Width" value={editor.canvas.w} min={100} max={20000} onChange={resize("w")} />
            <NumberField label="Height" value={editor.canvas.h} min={100} max={20000} onChange={resize("h")} />
          </div>
          <small>Choose a tool and drag on the page, or select a shape to change it.</small>
        </Section>
        <Figures shapes={editor.shapes.value} origins={origins} />
      </>
    );
  }
  const [text, drawn] = [selected.find(({ type }) => type === "text"), selected.find(({ type }) => type !== "text")];
  return (
    <>
      {text && <TextStyle editor={editor} look={look} shape={text} />}
      <Figures shapes={selected} origins={origins} />
      {drawn && <Paint editor={editor} look={look} shape={drawn} />}
      <Position editor={editor} />
      <Arrange editor={editor} />
    </>
  );
}

function Figures({ shapes, origins }: { shapes: Shape[]; origins: Origins }): JSX.Element | null {
  const figures = shapes.flatMap(({ figures = [] }) =>
    figures.flatMap(({ text, link }) => {
      const origin = origins.get(link);
      return origin ? [{ text, ...origin }] : [];
    }),
  );
  if (figures.length === 0) return null;
  return (
    <Section title="Figures">
      <Paged items={figures} step={20} manual>
        {(shown) => (
          <ul class="stack tight">
            {shown.map(({ text, id, tone, words, source }, i) => (
              <li key={i}>
                <p class="row spread">
                  {id ? (
                    <button type="button" class="visual-why" title="Where it comes from" onClick={() => explain(id)}>
                      {text}
                    </button>
                  ) : (
                    <b>{text}</b>
                  )}
                  <Badge tone={tone}>{words}</Badge>
                </p>
                <small>{source}</small>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Section>
  );
}

interface StyleProps {
  editor: Editor;
  look: Look;
  shape: Shape;
}

const alignments = [
  ["left", TextAlignStart, "Text to the left"],
  ["center", TextAlignCenter, "Text in the centre"],
  ["right", TextAlignEnd, "Text to the right"],
] as const;

function TextStyle({ editor, look, shape }: StyleProps): JSX.Element {
  const set = (fields: Partial<Shape>): void => style(editor, fields, ["text"]);
  return (
    <Section title="Text">
      <div class="visual-line">
        <NumberField label="Size" value={fontSize(shape)} min={4} max={400} onChange={(size) => set({ size })} />
        <Group label="Style">
          <Toggle icon={BoldIcon} label="Bold" on={Boolean(shape.bold)} onClick={() => set({ bold: !shape.bold })} />
          {alignments.map(([align, icon, label]) => (
            <Toggle
              key={align}
              icon={icon}
              label={label}
              on={(shape.align ?? "left") === align}
              onClick={() => set({ align })}
            />
          ))}
          {editor.selected.value.length === 1 && (
            <Button kind="quiet" icon={Pencil} label="Edit the text" onClick={() => startTyping(editor)} />
          )}
        </Group>
      </div>
      <Swatches label="Colour" look={look} value={shape.color ?? "ink"} onChange={(color) => set({ color })} />
    </Section>
  );
}

function Paint({ editor, look, shape }: StyleProps): JSX.Element {
  const isLine = shape.type === "line";
  const set = (fields: Partial<Shape>): void => style(editor, fields, ["rect", "ellipse", "line"]);
  return (
    <Section title="Shape">
      {!isLine && <Swatches label="Fill" optional look={look} value={shape.fill} onChange={(fill) => set({ fill })} />}
      <Swatches
        label={isLine ? "Stroke" : "Outline"}
        optional={!isLine}
        look={look}
        value={shape.stroke ?? (isLine ? "ink" : undefined)}
        onChange={(stroke) => set({ stroke })}
      />
      <div class="visual-numbers">
        <NumberField
          label="Weight"
          value={shape.stroke_w ?? 1}
          min={0}
          max={100}
          onChange={(stroke_w) => set({ stroke_w })}
        />
        <NumberField
          label="Opacity %"
          value={Math.round((shape.opacity ?? 1) * 100)}
          min={0}
          max={100}
          onChange={(percent) => set({ opacity: percent / 100 })}
        />
        {shape.type === "rect" && (
          <NumberField
            label="Corners"
            value={shape.radius ?? 0}
            min={0}
            max={5000}
            onChange={(radius) => style(editor, { radius }, ["rect"])}
          />
        )}
      </div>
    </Section>
  );
}

const measures = [
  ["x", "X", -5000, 20000],
  ["y", "Y", -5000, 20000],
  ["rotate", "Angle", -360, 360],
  ["w", "Width", 0, 20000],
  ["h", "Height", 0, 20000],
] as const;

const nudges = [
  ["left", ArrowLeft, -1, 0],
  ["up", ArrowUp, 0, -1],
  ["down", ArrowDown, 0, 1],
  ["right", ArrowRight, 1, 0],
] as const;

function Position({ editor }: { editor: Editor }): JSX.Element {
  const [shape, other] = editor.selected.value;
  return (
    <Section title="Position">
      {shape && !other && (
        <div key={shape.id} class="visual-numbers">
          {measures.map(([name, label, min, max]) => (
            <NumberField
              key={name}
              label={label}
              value={shape[name] ?? 0}
              min={min}
              max={max}
              onChange={(value) => editor.edit([{ op: "update", id: shape.id, set: { [name]: value } }])}
            />
          ))}
        </div>
      )}
      <Group label="Nudge">
        {nudges.map(([way, icon, x, y]) => (
          <Button key={way} kind="quiet" icon={icon} label={`Nudge ${way}`} onClick={() => move(editor, { x, y })} />
        ))}
      </Group>
    </Section>
  );
}

const edges = [
  ["Align left", AlignStartVertical, "x", 0],
  ["Align centres", AlignCenterVertical, "x", 1],
  ["Align right", AlignEndVertical, "x", 2],
  ["Align top", AlignStartHorizontal, "y", 0],
  ["Align middles", AlignCenterHorizontal, "y", 1],
  ["Align bottom", AlignEndHorizontal, "y", 2],
] as const;

const spacings = [
  ["Space evenly across", AlignHorizontalDistributeCenter, "x"],
  ["Space evenly down", AlignVerticalDistributeCenter, "y"],
] as const;

function Arrange({ editor }: { editor: Editor }): JSX.Element {
  const several = editor.selected.value.length;
  return (
    <Section title="Arrange">
      <Group label={several > 1 ? "Align with each other" : "Align on the page"}>
        {edges.map(([label, icon, axis, edge]) => (
          <Button key={label} kind="quiet" icon={icon} label={label} onClick={() => align(editor, axis, edge)} />
        ))}
        {spacings.map(([label, icon, axis]) => (
          <Button
            key={label}
            kind="quiet"
            icon={icon}
            label={label}
            disabled={several < 3}
            onClick={() => distribute(editor, axis)}
          />
        ))}
      </Group>
      <div class="row spread">
        <Restack editor={editor} />
        <Group label="Copy or delete">
          <Button kind="quiet" icon={Copy} label="Duplicate" onClick={() => duplicate(editor)} />
          <Button kind="quiet" icon={Trash} label="Delete" onClick={() => remove(editor)} />
        </Group>
      </div>
    </Section>
  );
}

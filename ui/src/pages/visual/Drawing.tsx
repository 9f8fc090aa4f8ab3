// Draws shapes as the SVG export does, and underlines their figures.
import type { ComponentChildren, JSX } from "preact";
import type { Schema } from "../../api/types";
import type { Tone } from "../../components/Layout";
import { baseline, boxOf, centre, fontSize, lineHeight, type Shape } from "./geometry";

export type Look = Schema["VisualLook"];
/** The tone of each figure, by its link. */
export type Tones = ReadonlyMap<string, Tone>;

export function paint(look: Look, colour: string | undefined): string {
  return colour ? `#${look.colours?.[colour] ?? colour}` : "none";
}

export function turning(shape: Shape): string | undefined {
  const { x, y } = centre(boxOf(shape));
  return shape.rotate ? `rotate(${shape.rotate} ${x} ${y})` : undefined;
}

export function drawShape(shape: Shape, look: Look, tones: Tones): JSX.Element {
  const { id, type, x, y, w, h, flip, opacity } = shape;
  const shared = { "data-id": id, transform: turning(shape), "fill-opacity": opacity };
  if (type === "text") {
    const [size, colour] = [fontSize(shape), paint(look, shape.color ?? "ink")];
    const [anchor, share] = anchors[shape.align ?? "left"] ?? ["start", 0];
    const weight = shape.bold ? 700 : undefined;
    return (
      <text key={id} {...shared} font-size={size} font-weight={weight} text-anchor={anchor} fill={colour}>
        {markedLines(shape, colour, tones).map((line, i) => (
          <tspan key={i} x={x + share * w} y={y + size * (baseline + i * lineHeight)}>
            {line}
          </tspan>
        ))}
      </text>
    );
  }
  const painted = {
    ...shared,
    fill: paint(look, shape.fill),
    stroke: paint(look, shape.stroke ?? (type === "line" ? "ink" : undefined)),
    "stroke-width": shape.stroke_w,
    "stroke-opacity": opacity,
  };
  if (type === "line")
    return <line key={id} {...painted} x1={x} x2={x + w} y1={flip ? y + h : y} y2={flip ? y : y + h} />;
  if (type === "ellipse") return <ellipse key={id} {...painted} cx={x + w / 2} cy={y + h / 2} rx={w / 2} ry={h / 2} />;
  return <rect key={id} {...painted} x={x} y={y} width={w} height={h} rx={Math.min(shape.radius ?? 0, w / 2, h / 2)} />;
}

const anchors: Record<string, ["middle" | "end", number]> = { center: ["middle", 0.5], right: ["end", 1] };

/** An underline takes the colour of the element that asks for it, so a figure is one tspan in another. */
function markedLines(
  { text = "", lines = [], figures = [] }: Shape,
  colour: string,
  tones: Tones,
): ComponentChildren[] {
  if (figures.length === 0) return lines;
  const spans = figures.map((figure) => {
    const start = [...text].slice(0, figure.at).join("").length;
    return { start, end: start + figure.text.length, tone: tones.get(figure.link) };
  });
  let searched = 0;
  return lines.map((line) => {
    const at = text.indexOf(line, searched);
    if (at < 0) return line;
    searched = at + line.length;
    const pieces: ComponentChildren[] = [];
    let done = at;
    for (const { start, end, tone } of spans) {
      const [from, to] = [Math.max(start, at), Math.min(end, searched)];
      if (from >= to || !tone) continue;
      const figure = (
        <tspan class={`visual-figure ${tone}`}>
          <tspan fill={colour}>{text.slice(from, to)}</tspan>
        </tspan>
      );
      pieces.push(text.slice(done, from), figure);
      done = to;
    }
    return [...pieces, text.slice(done, searched)];
  });
}

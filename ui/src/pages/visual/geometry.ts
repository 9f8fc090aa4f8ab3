// Boxes, hits and snapping, in the page's own pixels.
import type { Schema } from "../../api/types";

export type Shape = Schema["VisualShape"];
export type Size = Schema["SceneCanvas"];
export interface Point {
  x: number;
  y: number;
}
export type Box = Point & Size;

/** As shares of the size of the text. The exports use the same two. */
export const lineHeight = 1.2;
export const baseline = 1;

export function fontSize(shape: Shape): number {
  return shape.size ?? 24;
}

/** Text that needs more room than its box has gets it. */
export function boxOf(shape: Shape): Box {
  const { x, y, w, h, lines = [] } = shape;
  return { x, y, w, h: Math.max(h, lines.length * lineHeight * fontSize(shape)) };
}

export function centre({ x, y, w, h }: Box): Point {
  return { x: x + w / 2, y: y + h / 2 };
}

function turned(point: Point, degrees: number, about: Point = { x: 0, y: 0 }): Point {
  if (!degrees) return point;
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  const [x, y] = [point.x - about.x, point.y - about.y];
  return { x: about.x + x * cos - y * sin, y: about.y + x * sin + y * cos };
}

/** The point of a shape that is given as shares of its width and height. */
export function pointOn(shape: Shape, share: Point): Point {
  const box = boxOf(shape);
  return turned({ x: box.x + share.x * box.w, y: box.y + share.y * box.h }, shape.rotate ?? 0, centre(box));
}

export function spanning(points: Point[]): Box {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, w: Math.max(...xs) - x, h: Math.max(...ys) - y };
}

/** Where a shape can be taken hold of to resize it: a line's ends, or a box's corners and sides. */
export function gripsOf(shape: Shape): Point[] {
  if (shape.type === "line") return [0, 1].map((x) => ({ x, y: shape.flip ? 1 - x : x }));
  return [0, 0.5, 1].flatMap((y) => [0, 0.5, 1].filter((x) => x !== 0.5 || y !== 0.5).map((x) => ({ x, y })));
}

/** The upright box that holds all the shapes. */
export function boundsOf(shapes: readonly Shape[]): Box {
  return spanning(shapes.flatMap((shape) => gripsOf(shape).map((grip) => pointOn(shape, grip))));
}

export function holds(outer: Box, inner: Box): boolean {
  const [right, bottom] = [outer.x + outer.w, outer.y + outer.h];
  return inner.x >= outer.x && inner.y >= outer.y && inner.x + inner.w <= right && inner.y + inner.h <= bottom;
}

/** Whether a point is on a shape, or within reach of it. A shape that is only an outline is hollow. */
export function isOn(shape: Shape, point: Point, reach: number): boolean {
  const box = boxOf(shape);
  const middle = centre(box);
  const upright = turned(point, -(shape.rotate ?? 0), middle);
  const [x, y] = [upright.x - middle.x, upright.y - middle.y];
  const within = (margin: number): boolean => {
    const [across, down] = [box.w / 2 + margin, box.h / 2 + margin];
    if (Math.abs(x) > across || Math.abs(y) > down) return false;
    return shape.type !== "ellipse" || Math.hypot(x / across, y / down) <= 1;
  };
  if (!within(reach)) return false;
  if (shape.type === "line") {
    return Math.abs(x * (shape.flip ? -box.h : box.h) - y * box.w) <= reach * Math.hypot(box.w, box.h);
  }
  return shape.type === "text" || Boolean(shape.fill) || !shape.stroke || !within(-reach);
}

/** The box of a line between two points. */
export function between(from: Point, to: Point): Box & { flip: boolean } {
  return { ...spanning([from, to]), flip: (to.x - from.x) * (to.y - from.y) < 0 };
}

/** A shape with one of its grips moved to a point. The opposite grip stays where it is. */
export function stretched(shape: Shape, grip: Point, to: Point, keepRatio: boolean): Shape {
  const fixed = pointOn(shape, { x: 1 - grip.x, y: 1 - grip.y });
  if (shape.type === "line") return { ...shape, ...between(fixed, to), rotate: undefined };
  const [box, angle] = [boxOf(shape), shape.rotate ?? 0];
  const way = { x: 2 * grip.x - 1, y: 2 * grip.y - 1 };
  const pull = turned({ x: to.x - fixed.x, y: to.y - fixed.y }, -angle);
  const w = way.x ? Math.max(pull.x * way.x, 1) : box.w;
  const free = way.y ? Math.max(pull.y * way.y, 1) : box.h;
  const h = keepRatio && way.x && way.y && box.w ? (w * box.h) / box.w : free;
  const half = turned({ x: (way.x * w) / 2, y: (way.y * h) / 2 }, angle);
  return { ...shape, x: fixed.x + half.x - w / 2, y: fixed.y + half.y - h / 2, w, h };
}

/** The edges and centres that things snap to. */
export interface Rails {
  x: number[];
  y: number[];
}

export function railsOf({ x, y, w, h }: Box): Rails {
  return { x: [x, x + w / 2, x + w], y: [y, y + h / 2, y + h] };
}

export function railsAround(canvas: Size, others: readonly Shape[]): Rails {
  const all = [{ x: 0, y: 0, ...canvas }, ...others.map((shape) => boundsOf([shape]))].map(railsOf);
  return { x: [...new Set(all.flatMap(({ x }) => x))], y: [...new Set(all.flatMap(({ y }) => y))] };
}

/** The shortest allowed move that puts one of some edges on a rail. */
export function nearest(
  edges: number[],
  rails: number[],
  allowed: (move: number) => boolean,
): { move: number; rail: number } | undefined {
  let best: { move: number; rail: number } | undefined;
  for (const edge of edges) {
    for (const rail of rails) {
      const move = rail - edge;
      if (allowed(move) && (!best || Math.abs(move) < Math.abs(best.move))) best = { move, rail };
    }
  }
  return best;
}

/** Rounds a length for the file. */
export function tidy(length: number): number {
  return Math.round(length * 100) / 100 + 0;
}

// What each status looks like. No two differ by colour alone.
import { CircleHelp, Clock, Equal, EqualNot, type LucideIcon, Pause, Pencil, Type, Unlink } from "lucide-preact";
import type { JSX } from "preact";
import type { Schema } from "../../api/types";
import { type Look, standings } from "../../documents/status";

export type Mark = Schema["ReviewMark"];

export interface MarkLook extends Look {
  shape: "box" | "line" | "dots";
  sign?: LucideIcon;
}

const unsourced: MarkLook = { ...standings.unsourced, shape: "dots" };

/** In the legend's order. */
export const looks: Record<string, MarkLook> = {
  changes: { ...standings.stale, shape: "box" },
  reworded: { tone: "blue", words: "Words change", shape: "box", sign: Type },
  stale: { tone: "amber", words: "Out of date", shape: "box", sign: Clock },
  blocked: { ...standings.blocked, shape: "box", sign: Unlink },
  mismatch: { ...standings.mismatch, shape: "box", sign: EqualNot },
  held: { ...standings.held, shape: "box", sign: Pause },
  edited: { tone: "amber", words: "Your own edit", shape: "box", sign: Pencil },
  question: { ...standings.question, shape: "box", sign: CircleHelp },
  linked: { ...standings.linked, shape: "line" },
  calculated: { ...standings.calculated, shape: "line", sign: Equal },
  unsourced,
};

export function lookOf(mark: Mark): MarkLook {
  return looks[mark.status] ?? unsourced;
}

export function isChange(mark: Mark): boolean {
  return mark.status === "changes" || mark.status === "reworded";
}

export function classOf(look: MarkLook): string {
  return `review-mark ${look.tone} as-${look.shape}`;
}

export function Sign({ look: { sign: Icon } }: { look: MarkLook }): JSX.Element | null {
  return Icon ? <Icon size={11} strokeWidth={3} aria-hidden="true" /> : null;
}

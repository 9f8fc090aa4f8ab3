import type { Change, Figure } from "../api/types";
import type { Tone } from "../components/Layout";

export interface Look {
  tone: Tone;
  words: string;
}

/** How a figure can stand, the most pressing first. */
export const standings = {
  blocked: { tone: "red", words: "Source missing" },
  mismatch: { tone: "red", words: "Mismatch" },
  held: { tone: "amber", words: "Held for you" },
  question: { tone: "purple", words: "In question" },
  unaccepted: { tone: "purple", words: "Calculation to accept" },
  stale: { tone: "blue", words: "Will update" },
  kept: { tone: "amber", words: "Kept as it is" },
  linked: { tone: "green", words: "Linked" },
  calculated: { tone: "green", words: "Calculated" },
  unsourced: { tone: "grey", words: "No source" },
  ignored: { tone: "grey", words: "Ignored" },
} as const satisfies Record<string, Look>;

export type Standing = keyof typeof standings;

export function standingOf(figure: Figure): Standing {
  if (figure.status === "question") return "question";
  if (figure.status === "unsourced") return figure.ruling === "ignore" ? "ignored" : "unsourced";
  if (figure.standing === "blocked" || figure.standing === "kept") return figure.standing;
  if (figure.status === "mismatch") return "mismatch";
  if (figure.held) return "held";
  if (figure.standing === "stale") return "stale";
  if (figure.status === "calculated") return figure.accepted ? "calculated" : "unaccepted";
  return "linked";
}

const outcomes: Record<string, Look> = { update: standings.stale, held: standings.held, blocked: standings.blocked };

/** What will happen to a change. */
export function outcomeOf(change: Change): Look {
  return outcomes[change.action] ?? { tone: "grey", words: change.action };
}

const severities: Record<string, Look> = {
  read_first: { tone: "red", words: "Read first" },
  check: { tone: "amber", words: "Check" },
};

export function severityOf(severity: string): Look {
  return severities[severity] ?? { tone: "grey", words: "Note" };
}

const states: Record<string, Tone> = { waiting: "blue", published: "green", applied: "green", interrupted: "red" };

export function stateTone(state: string): Tone {
  return states[state] ?? "grey";
}

// The four answers of the board, in words and tones. They are never merged.
import type { Schema } from "../../api/types";
import { count } from "../../app/words";
import type { Tone } from "../../components/Layout";

export type Board = Schema["BoardBoard"];
export type Requirement = Schema["BoardRequirement"];
export type Test = Schema["BoardTest"];

export type ColumnName = "coverage" | "outcome" | "freshness" | "review";

export interface Answer {
  words: string;
  tone: Tone;
}

export interface Column {
  name: ColumnName;
  title: string;
  question: string;
  /** By value, the hoped-for one first. */
  answers: Record<string, Answer>;
}

const coverage: Column = {
  name: "coverage",
  title: "Coverage",
  question: "Is a test linked?",
  answers: {
    linked: { words: "Linked", tone: "green" },
    partial: { words: "Partial", tone: "amber" },
    none: { words: "Untested", tone: "amber" },
  },
};

export const outcome: Column = {
  name: "outcome",
  title: "Outcome",
  question: "What did the tests do?",
  answers: {
    pass: { words: "Pass", tone: "green" },
    doubtful: { words: "Doubtful pass", tone: "amber" },
    fail: { words: "Fail", tone: "red" },
    error: { words: "Error", tone: "red" },
    skipped: { words: "Skipped", tone: "amber" },
    "not run": { words: "Not run", tone: "grey" },
  },
};

export const freshness: Column = {
  name: "freshness",
  title: "Freshness",
  question: "Was it this code?",
  answers: {
    current: { words: "Current", tone: "green" },
    stale: { words: "Stale", tone: "amber" },
    unknown: { words: "Unknown", tone: "grey" },
  },
};

const review: Column = {
  name: "review",
  title: "Review",
  question: "Have you signed off?",
  answers: {
    accepted: { words: "Accepted", tone: "green" },
    rejected: { words: "Rejected", tone: "red" },
    stale: { words: "Review stale", tone: "amber" },
    none: { words: "Not reviewed", tone: "grey" },
  },
};

export const columns = [coverage, outcome, freshness, review];

export function answerFor(column: Column, value: string): Answer {
  return column.answers[value] ?? { words: value, tone: "grey" };
}

export function hasClaims(requirement: Requirement): boolean {
  return requirement.tests.some((test) => test.claimed);
}

/** A test's outcome, in which a pass with something against it is set apart. */
export function outcomeOf(test: Test): string {
  return test.outcome === "pass" && test.cautions?.length ? "doubtful" : test.outcome;
}

/** The key of a requirement's answer among those of a column. */
export function keyOf(column: Column, requirement: Requirement): string {
  const doubtful = requirement.outcome === "pass" && requirement.tests.some((test) => outcomeOf(test) === "doubtful");
  return column === outcome && doubtful ? "doubtful" : requirement[column.name];
}

/** A requirement's answer. A claim is not shown green. */
export function answerOf(column: Column, requirement: Requirement): Answer {
  const { tests } = requirement;
  if (column === coverage && requirement.coverage === "linked") {
    return hasClaims(requirement)
      ? { words: `${tests.filter((test) => test.claimed).length} claimed`, tone: "purple" }
      : { words: count(tests.length, "test"), tone: "green" };
  }
  return answerFor(column, keyOf(column, requirement));
}

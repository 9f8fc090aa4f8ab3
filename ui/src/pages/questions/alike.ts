import type { Schema } from "../../api/types";

export type Question = Schema["Question"];

/** How far an answer reaches. */
export type Scope = "figure" | "column" | "table";

/** The open questions in the same column or table of the document, this one included. */
export function neighbours(all: readonly Question[], question: Question, scope: Scope): Question[] {
  const key = scope === "figure" ? undefined : question.in?.[scope];
  return scope === "figure" || !key ? [question] : all.filter((other) => other.in?.[scope] === key);
}

/**
 * The answers that follow from one. A neighbour gets its option from the same
 * column or table of the source, and only if it has exactly one there.
 */
export function answersLike(
  all: readonly Question[],
  question: Question,
  option: number,
  scope: Scope,
): Map<string, number> {
  const answers = new Map([[question.id, option]]);
  if (scope === "figure") return answers;
  const from = question.options[option - 1]?.from?.[scope];
  for (const other of neighbours(all, question, scope)) {
    if (other === question) continue;
    const fitting = other.options.flatMap((candidate, i) => (from && candidate.from?.[scope] === from ? [i + 1] : []));
    if (option === 0) answers.set(other.id, 0);
    else if (fitting[0] && fitting.length === 1) answers.set(other.id, fitting[0]);
  }
  return answers;
}

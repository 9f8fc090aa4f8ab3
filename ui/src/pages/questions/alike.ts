import type { Schema } from "../../api/types";

export type Question = Schema["Question"];

/** How far an answer reaches. */
export type Scope = "figure" | "column" | "table";

/** The open questions in the same column or table of the document, this one included. */
export function neighbours(all: readonly Question[], question: Question, scope: Scope): Question[] {
  const key = scope === "figure" ? undefined : question.in?.[scope];
  return scope === "figure" || !key ? [question] : all.filter((other) => other.in?.[scope] === key);
}

/** An option's words, without its cell's address. */
function wordsOf({ label }: Schema["Option"]): string[] {
  return label.replace(/![A-Z]+\d+/g, "").match(/[\p{L}\p{N}]+/gu) ?? [];
}

/**
 * The answers that follow from one. Some words set the chosen option apart, such as "Leeds" or
 * "Budget"; a neighbour gets its own option with those words, and only if it has exactly one.
 */
export function answersLike(
  all: readonly Question[],
  question: Question,
  option: number,
  scope: Scope,
): Map<string, number> {
  const answers = new Map([[question.id, option]]);
  const words = question.options.map(wordsOf);
  const telling = words[option - 1]?.filter((word) => !words.every((other) => other.includes(word))) ?? [];
  for (const other of neighbours(all, question, scope)) {
    if (other === question) continue;
    const fitting = other.options.flatMap((candidate, i) =>
      telling.every((word) => wordsOf(candidate).includes(word)) ? [i + 1] : [],
    );
    if (option === 0) answers.set(other.id, 0);
    else if (telling.length > 0 && fitting[0] && fitting.length === 1) answers.set(other.id, fitting[0]);
  }
  return answers;
}

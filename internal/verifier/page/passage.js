// Finds recorded figures again in a document that was saved anew. Follows internal/record/passage.go.

import { sha256 } from "./bytes.js";

/** @typedef {"same" | "differs" | "not_found" | "not_checked"} Reading */
/** @typedef {Map<string, string[][]>} Numbers The numbers of each passage, by the hash of its words. */

const numberPattern = /[0-9]+(?:[.,][0-9]+)*/g;
const passageKeyLength = 16;

/** @param {string} text */
const numbersIn = (text) => text.match(numberPattern) ?? [];

/**
 * @param {import("./text.js").Passage[]} passages
 * @returns {Promise<Numbers>}
 */
export async function indexPassages(passages) {
  /** @type {Numbers} */
  const byWords = new Map();
  for (const passage of passages) {
    const text = passage.map((paragraph) => paragraph.text).join("\n");
    const words = text.replace(numberPattern, "#").replace(/[^\p{L}\p{Sc}#%(+\-−–—<>≤≥~±‑▲▼]/gu, "");
    const alike = byWords.get(words) ?? [];
    alike.push(numbersIn(text));
    byWords.set(words, alike);
  }
  /** @type {Numbers} */
  const byKey = new Map();
  for (const [words, numbers] of byWords) byKey.set((await sha256(words)).slice(0, passageKeyLength), numbers);
  return byKey;
}

/**
 * Says whether a recorded figure still reads the same.
 * @param {Numbers} index
 * @param {import("./record.js").Figure} figure
 * @param {Set<string>} vouched The numbers that earlier figures were found at. One cannot stand for two.
 * @returns {Reading}
 */
export function readFigure(index, { surface, passage, nth, text }, vouched) {
  if (surface !== "text") return "not_checked";
  const alike = index.get(passage);
  if (!alike) return "not_found";
  const own = numbersIn(text);
  for (const [which, numbers] of alike.entries()) {
    const at = `${passage} ${which} ${nth}`;
    if (own.length > 0 && vouched.has(at)) continue;
    if (nth >= 0 && nth <= numbers.length - own.length && own.every((n, i) => numbers[nth + i] === n)) {
      if (own.length > 0) vouched.add(at);
      return "same";
    }
  }
  return "differs";
}

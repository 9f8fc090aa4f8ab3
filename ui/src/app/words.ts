// Wording that the pages share.
import type { Cell } from "../api/types";

export function number(value: number): string {
  return value.toLocaleString("en");
}

/** "1 figure", "2,000 figures". */
export function count(n: number, one: string, many = `${one}s`): string {
  return `${number(n)} ${n === 1 ? one : many}`;
}

/** tieout's messages start in lower case. A file's name, and tieout's own, keep theirs. */
export function capital(text: string): string {
  return /^(tieout\b|[a-z]-[0-9a-f]{6}|\S*[./\\]\w)/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
}

export function sentence(text: string): string {
  return text && capital(text) + (/[.!?:”]$|\n/.test(text) ? "" : ".");
}

/** The parts of a hint that do not send the reader to a terminal. The page has buttons for those. */
export function plainHint(hint: string): string {
  const command = /(: |run |with )tieout [a-z-]|(^|\s)--[a-z]|\btieout (doctor|check|link)\b/;
  const clauses = hint.split(/; |\n\s*/).filter((clause) => clause && !command.test(clause));
  return sentence(
    clauses
      .join("; ")
      .replace(/^(then:?|or) /, "")
      .replace("tieout changes will", "Changes will"),
  );
}

export function cellName(cell: Cell): string {
  return `${cell.sheet}!${cell.cell}`;
}

/** A cell as the operations name it. */
export function cellId(cell: Cell): string {
  return `${cell.file}!${cellName(cell)}`;
}

/** A cell's value, with enough digits to tell it from another. */
export function cellValue(value: number | null, percent?: boolean, other?: number | null): string {
  if (value === null) return "missing";
  const write = (v: number, maximumSignificantDigits: number): string =>
    v.toLocaleString("en", { style: percent ? "percent" : "decimal", maximumSignificantDigits });
  const usual = Math.max(percent ? 4 : 7, String(Math.trunc(Math.abs(value))).length);
  const alike = typeof other === "number" && other !== value && write(other, usual) === write(value, usual);
  return write(value, alike ? 17 : Math.min(usual, 21));
}

export function when(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

// A document at one time, indexed for showing. Offsets count code points, as tieout's do.
import type { Schema } from "../../api/types";
import type { Mark } from "./marks";

export type Section = Schema["ReviewSection"];

export interface Version extends Omit<Schema["ReviewSide"], "marks"> {
  time: "now" | "after";
  marks: Mark[];
  marksById: Map<string, Mark>;
  marksByParagraph: Map<number, Mark[]>;
  sectionByParagraph: Map<number, Section>;
}

/** Some words of one paragraph. */
export interface Words {
  paragraph: number;
  start: number;
  end: number;
}

/** What is chosen in the room, and how to choose. Both views of a document take it. */
export interface Choice {
  mark?: string;
  words?: Words & { time: Version["time"] };
  chooseMark(id: string): void;
  chooseWords(words: Words, version: Version): void;
}

export function versionOf(side: Schema["ReviewSide"], time: Version["time"]): Version {
  const sectionByParagraph = new Map<number, Section>();
  for (const section of side.sections) {
    for (const paragraph of paragraphsOf(section)) sectionByParagraph.set(paragraph, section);
  }
  return {
    ...side,
    time,
    marksById: new Map(side.marks.map((mark) => [mark.id, mark])),
    marksByParagraph: Map.groupBy(side.marks, (mark) => mark.paragraph),
    sectionByParagraph,
  };
}

function paragraphsOf(section: Section): number[] {
  return section.blocks.flatMap(
    ({ paragraph, rows = [] }) => paragraph ?? rows.flat().flatMap((cell) => cell.paragraphs),
  );
}

export function marksOf(version: Version, section: Section): Mark[] {
  return paragraphsOf(section).flatMap((paragraph) => version.marksByParagraph.get(paragraph) ?? []);
}

export function slideOf(version: Version, paragraph: number): number {
  return version.sectionByParagraph.get(paragraph)?.slide ?? 0;
}

/** The marks of the versions, each once, in the order in which they are shown. */
export function marksInOrder(versions: readonly Version[]): Mark[] {
  const [first] = versions;
  if (!first) return [];
  const all = new Map(versions.flatMap((version) => [...version.marksById]));
  const slide = (mark: Mark): number => slideOf(first, mark.paragraph);
  return [...all.values()].sort((a, b) => slide(a) - slide(b) || a.paragraph - b.paragraph || a.start - b.start);
}

export function textOf(version: Version, { paragraph, start, end }: Words): string {
  return [...(version.paragraphs[paragraph]?.text ?? "")].slice(start, end).join("");
}

export function length(text: string): number {
  return [...text].length;
}

/** The words with a little of their paragraph on each side, as Sentence takes them. */
export function inContext(version: Version, words: Words): { sentence: string; text: string; offset: number } {
  const reach = 70;
  const before = textOf(version, { ...words, start: 0, end: words.start });
  const after = textOf(version, { ...words, start: words.end, end: Number.POSITIVE_INFINITY });
  const lead = before.length > reach ? `…${before.slice(-reach).replace(/^\S*/, "")}` : before;
  const rest = after.length > reach ? `${after.slice(0, reach).replace(/\S*$/, "")}…` : after;
  const text = textOf(version, words);
  return { sentence: lead + text + rest, text, offset: length(lead) };
}

// The built-in view: a document's text and tables, with no claim to its look.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Schema } from "../../api/types";
import { classOf, isChange, lookOf, type Mark, Sign } from "./marks";
import { Pair } from "./Pair";
import { type Choice, length, marksOf, type Section, slideOf, type Version } from "./version";

interface TextViewProps {
  versions: readonly Version[];
  choice: Choice;
  onlyChanged: boolean;
}

/** A slide's sections, or one section of a report, in each version. */
interface Part {
  slide: number;
  sections: Section[][];
  changes: number;
}

function partsOf(versions: readonly Version[]): Part[] {
  const parts = new Map<number, Part>();
  versions.forEach((version, side) => {
    version.sections.forEach((section, i) => {
      const key = section.slide ?? i;
      const part = parts.get(key) ?? { slide: section.slide ?? 0, sections: versions.map(() => []), changes: 0 };
      part.sections[side]?.push(section);
      parts.set(key, part);
    });
  });
  for (const part of parts.values()) {
    const marks = versions.flatMap((version, side) => part.sections[side]?.flatMap((s) => marksOf(version, s)) ?? []);
    part.changes = new Set(marks.filter(isChange).map((mark) => mark.id)).size;
  }
  return [...parts.values()];
}

/** Counts up to a total in steps, so that the start of a long document can be used while the rest is added. */
function useGradually(total: number): number {
  const step = 4;
  const [reached, setReached] = useState(step);
  useEffect(() => {
    if (reached >= total) return;
    const timer = setTimeout(() => setReached(reached + step), 30);
    return () => clearTimeout(timer);
  }, [reached, total]);
  return reached;
}

export function TextView({ versions, choice, onlyChanged }: TextViewProps): JSX.Element {
  const parts = useMemo(() => partsOf(versions), [versions]);
  const reached = useGradually(parts.length);
  const chosen = versions.map((version) => sectionChosen(version, choice));
  return (
    <div class="review-text" aria-busy={reached < parts.length}>
      {parts.map((part, i) => {
        const holdsChoice = part.sections.some((own, side) => own.some((section) => section === chosen[side]));
        if (!holdsChoice && (i >= reached || (onlyChanged && part.changes === 0))) return null;
        return (
          <Pair
            key={i}
            title={part.slide ? `Slide ${part.slide}` : undefined}
            hidden={part.sections.flat()[0]?.hidden}
            changes={part.changes}
          >
            {versions.map((version, side) => (
              <div key={version.time} class="review-sheet">
                {part.sections[side]?.map((section, n) => (
                  <SectionText key={n} version={version} section={section} choice={choice} />
                ))}
              </div>
            ))}
          </Pair>
        );
      })}
    </div>
  );
}

function sectionChosen(version: Version, { mark = "", words }: Choice): Section | undefined {
  const paragraph = words?.time === version.time ? words.paragraph : version.marksById.get(mark)?.paragraph;
  return version.sectionByParagraph.get(paragraph ?? -1);
}

const kinds: Record<string, string> = {
  header: "Header",
  footer: "Footer",
  footnote: "Footnotes",
  endnote: "Endnotes",
  "speaker notes": "Speaker notes",
  chart: "Chart",
  description: "Descriptions of pictures and charts",
  sheet: "Sheet",
};

interface SectionTextProps {
  version: Version;
  section: Section;
  choice: Choice;
}

/** It is drawn again only when the choice enters it, moves in it or leaves it. Clicks are handled by the stage. */
export function SectionText({ version, section, choice }: SectionTextProps): JSX.Element {
  const here = sectionChosen(version, choice) === section;
  const [mark, picked] = here ? [choice.mark, choice.words?.paragraph] : [];
  return useMemo(() => {
    const paragraph = (index: number): JSX.Element => (
      <Paragraph key={index} version={version} index={index} chosen={mark} picked={index === picked} />
    );
    return (
      <div class="review-section" data-time={version.time}>
        {kinds[section.kind] && (
          <p class="review-kind">{[kinds[section.kind], section.title].filter(Boolean).join(": ")}</p>
        )}
        {section.blocks.map((block, i) =>
          block.rows ? (
            <Table key={`t${i}`} rows={block.rows} paragraph={paragraph} />
          ) : (
            paragraph(block.paragraph ?? 0)
          ),
        )}
      </div>
    );
  }, [version, section, mark, picked]);
}

interface TableProps {
  rows: Schema["ReviewCell"][][];
  paragraph: (index: number) => JSX.Element;
}

function Table({ rows, paragraph }: TableProps): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can only scroll what it can reach
    <div class="scroller" tabIndex={0}>
      <table>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => {
                const Tag = cell.heading ? "th" : "td";
                return (
                  <Tag key={column} colSpan={cell.columns} rowSpan={cell.rows} class={cell.bold ? "bold" : undefined}>
                    {cell.paragraphs.map(paragraph)}
                  </Tag>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface ParagraphProps {
  version: Version;
  index: number;
  chosen?: string;
  picked: boolean;
}

function Paragraph({ version, index, chosen, picked }: ParagraphProps): JSX.Element {
  const { text = "", style, level = 0 } = version.paragraphs[index] ?? {};
  const letters = [...text];
  const content: ComponentChildren[] = [];
  let done = 0;
  for (const mark of version.marksByParagraph.get(index) ?? []) {
    content.push(letters.slice(done, mark.start).join(""), markInText(mark, mark.id === chosen));
    done = mark.start + length(mark.text);
  }
  content.push(letters.slice(done).join(""));
  const Tag = style !== "heading" || !text.trim() ? "p" : level > 1 || slideOf(version, index) ? "h3" : "h2";
  const classes = [style, !style && level > 0 && "set-in", !/\p{L}{3}/u.test(text) && "figures", picked && "picked"];
  return (
    <Tag class={classes.filter(Boolean).join(" ")} data-paragraph={index} data-chosen={picked || undefined}>
      {content}
    </Tag>
  );
}

function markInText(mark: Mark, chosen: boolean): JSX.Element {
  const look = lookOf(mark);
  return (
    // biome-ignore lint/a11y/useSemanticElements: text cannot be selected through a button, nor wrap in one
    <span
      key={mark.id}
      role="button"
      tabIndex={-1}
      class={classOf(look)}
      title={look.words}
      data-mark={mark.id}
      data-chosen={chosen || undefined}
    >
      {mark.text}
      {look.sign && <Sign look={look} />}
    </span>
  );
}

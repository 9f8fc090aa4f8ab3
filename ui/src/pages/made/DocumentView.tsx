import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Schema } from "../../api/types";
import { capital } from "../../app/words";
import { Scroller } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { standings } from "../../documents/status";
import { explain } from "../../documents/WhyDialog";
import { type Underline, Underlined, underlineOf } from "./Underlined";
import type { Figure, ProofLook } from "./words";

type Side = Schema["ReviewSide"];
type Section = Schema["ReviewSection"];

const unsettled: ProofLook = { tone: "amber", words: "Needs a look against its cell", line: "dotted" };
const ties: Record<string, ProofLook> = {
  linked: { ...standings.linked, line: "solid" },
  calculated: { ...standings.calculated, line: "double" },
  mismatch: { ...standings.mismatch, line: "wavy" },
};

/** Gives each paragraph the evidence of the agent's figures, and then the marks of those that are tied to cells. */
function underlinesOf(document: Side, figures: Figure[]): Map<number, Underline[]> {
  const all = new Map<number, Underline[]>();
  const add = (paragraph: number, underline: Underline): unknown =>
    all.get(paragraph)?.push(underline) ?? all.set(paragraph, [underline]);
  for (const figure of figures) {
    if (figure.in_document) add(figure.in_document.paragraph, underlineOf(figure, figure.in_document));
  }
  for (const { paragraph, start: letters, text, status, figure } of document.marks) {
    if (!figure || status === "unsourced") continue;
    const start = [...(document.paragraphs[paragraph]?.text ?? "")].slice(0, letters).join("").length;
    add(paragraph, { start, end: start + text.length, look: ties[status] ?? unsettled, open: () => explain(figure) });
  }
  return all;
}

export function DocumentView({ document, figures }: { document: Side; figures: Figure[] }): JSX.Element {
  const underlines = useMemo(() => underlinesOf(document, figures), [document, figures]);
  return (
    <Paged items={document.sections} step={12}>
      {(shown) =>
        shown.map((section, i) => {
          const isSlide = section.slide && section.kind === "body";
          const kind = section.kind === "body" ? "" : capital(section.kind);
          const label = [isSlide && `Slide ${section.slide}`, kind, section.title, section.hidden && "hidden"];
          return (
            <div key={i} class="made-section">
              {label.some(Boolean) && <p class="made-label">{label.filter(Boolean).join(" · ")}</p>}
              <div class={isSlide ? "made-prose made-slide" : "made-prose"}>
                <Blocks document={document} section={section} underlines={underlines} />
              </div>
            </div>
          );
        })
      }
    </Paged>
  );
}

interface BlocksProps {
  document: Side;
  section: Section;
  /** Without them it is a picture for a card, with nothing that takes the focus. */
  underlines?: ReadonlyMap<number, Underline[]>;
}

export function Blocks({ document, section, underlines }: BlocksProps): JSX.Element {
  const paragraph = (index: number): JSX.Element => {
    const { text = "", style, level = 0 } = document.paragraphs[index] ?? {};
    const look =
      style === "heading" ? `heading-${Math.min(Math.max(level, 1), 2)}` : (style ?? (level > 0 && "set-in"));
    return (
      <p key={index} class={[look, !/\p{L}{3}/u.test(text) && "figures"].filter(Boolean).join(" ")}>
        <Underlined text={text} underlines={underlines?.get(index)} />
      </p>
    );
  };
  const table = (rows: Schema["ReviewCell"][][]): JSX.Element => (
    <table>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td
                key={column}
                colSpan={cell.columns}
                rowSpan={cell.rows}
                class={cell.heading ? "head" : cell.bold ? "bold" : undefined}
              >
                {cell.paragraphs.map(paragraph)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
  return (
    <>
      {section.blocks.map(({ rows, paragraph: index = 0 }, i) => {
        if (!rows) return paragraph(index);
        return (
          <div key={`table ${i}`}>{underlines ? <Scroller label="Table">{table(rows)}</Scroller> : table(rows)}</div>
        );
      })}
    </>
  );
}

import type { ComponentChildren, JSX } from "preact";
import { showEvidence } from "./Evidence";
import { type Figure, type ProofLook, proofOf } from "./words";

/** A stretch of text to underline, in UTF-16 units. */
export interface Underline {
  start: number;
  end: number;
  look: ProofLook;
  open: () => void;
}

export function underlineOf(figure: Figure, { start, end }: { start: number; end: number }): Underline {
  return { start, end, look: proofOf(figure), open: () => showEvidence(figure) };
}

/** Of two underlines that overlap, the one that starts first is drawn, or else the one that is given first. */
export function Underlined({ text, underlines = [] }: { text: string; underlines?: Underline[] }): JSX.Element {
  const pieces: ComponentChildren[] = [];
  let done = 0;
  for (const { start, end, look, open } of underlines.toSorted((a, b) => a.start - b.start)) {
    if (start < done) continue;
    const figure = text.slice(start, end);
    pieces.push(
      text.slice(done, start),
      <button
        type="button"
        class={`made-figure ${look.tone} ${look.line}`}
        aria-label={`${figure}: ${look.words}`}
        title={look.words}
        onClick={open}
      >
        {figure}
      </button>,
    );
    done = end;
  }
  return (
    <>
      {pieces}
      {text.slice(done)}
    </>
  );
}

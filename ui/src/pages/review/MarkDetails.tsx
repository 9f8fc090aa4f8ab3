import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { capital, sentence } from "../../app/words";
import { Badge, Notice } from "../../components/Layout";
import { CellGrid, usePieces } from "../../documents/CellGrid";
import { OldAndNew } from "../../documents/Sentence";
import { Why } from "../../documents/Why";
import { lookOf, type Mark } from "./marks";

/** Is false for a moment after the value changes, so that stepping quickly through marks asks about none of them. */
function useSettled(value: string): boolean {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 150);
    return () => clearTimeout(timer);
  }, [value]);
  return settled === value;
}

interface MarkDetailsProps {
  mark: Mark;
  /** Says that the mark is of a waiting release, which need not be what today's links would write. */
  inRelease: boolean;
  /** Why it is not on the drawn pages, if it is not. */
  unplaced?: string;
}

export function MarkDetails({ mark, inRelease, unplaced }: MarkDetailsProps): JSX.Element {
  const settled = useSettled(mark.id);
  const staged = inRelease && mark.status === "changes";
  const leftOut = inRelease && mark.new && !staged && mark.figure;
  const explained = mark.figure && !staged;
  const pieces = usePieces(settled && !explained ? (mark.cells ?? []) : []);
  const unmarked = unplaced && (
    <Notice tone="grey">It has no mark on the drawing: {unplaced}. The text view shows it.</Notice>
  );
  // The drawing can come long after the mark was chosen. Its note then goes last, where it moves nothing.
  // biome-ignore lint/correctness/useExhaustiveDependencies: see above
  const noteLeads = useMemo(() => Boolean(unplaced), [mark.id]);
  return (
    <div class="stack">
      {noteLeads && unmarked}
      {leftOut && <Notice tone="amber">This release does not change it.</Notice>}
      {mark.figure && explained && settled ? (
        <Why figure={mark.figure} />
      ) : (
        <>
          <Summary mark={mark} />
          {settled && <CellGrid cells={mark.cells ?? []} />}
          {settled && !pieces.awaited && mark.figure && <Today key={mark.id} figure={mark.figure} />}
        </>
      )}
      {!noteLeads && unmarked}
    </div>
  );
}

function Summary({ mark }: { mark: Mark }): JSX.Element {
  const look = lookOf(mark);
  const differs = mark.old !== undefined || mark.new !== undefined;
  return (
    <>
      <div class="row">
        <span class={mark.status === "reworded" ? undefined : "why-figure"}>
          <OldAndNew
            old={differs ? (mark.old ?? "(nothing)") : mark.text}
            now={differs ? (mark.new ?? "(nothing)") : mark.text}
          />
        </span>
        <Badge tone={look.tone}>{look.words}</Badge>
      </div>
      <p class="muted">{capital(mark.where)}</p>
      {mark.reason && <p>{sentence(mark.reason)}</p>}
      {!mark.figure && mark.status === "unsourced" && (
        <p>The release brings this figure in. It is tied to no cell yet.</p>
      )}
    </>
  );
}

function Today({ figure }: { figure: string }): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <details class="review-today" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Its link today, and why</summary>
      {open && <Why figure={figure} />}
    </details>
  );
}

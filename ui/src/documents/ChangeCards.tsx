import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Change } from "../api/types";
import { cellName, cellValue, count, sentence } from "../app/words";
import { FileName } from "../components/FileName";
import { Badge } from "../components/Layout";
import { Paged } from "../components/Paged";
import { byCell, type ChangedCell } from "./reach";
import { OldAndNew, Sentence } from "./Sentence";
import { type Look, outcomeOf } from "./status";

interface ChangeCardsProps {
  changes: readonly Change[];
  /** Groups by document, for a release in which figures move to other cells. */
  byDocument?: boolean;
  /** Says what happens to a change, where that is not what its action says. */
  outcome?: (change: Change) => Look | undefined;
  before?: (change: Change) => ComponentChildren;
  after?: (change: Change) => ComponentChildren;
}

interface Group {
  id: string;
  cell?: ChangedCell;
  changes: Change[];
}

/** A card for each changed cell, with every place that it reaches. Changes of words have a card for each document. */
export function ChangeCards({ changes, byDocument, ...row }: ChangeCardsProps): JSX.Element {
  const groups = useMemo((): Group[] => {
    const loose = changes.filter((change) => byDocument || change.cells.length === 0);
    const documents = [...Map.groupBy(loose, (change) => change.file)].map(([id, own]) => ({ id, changes: own }));
    return [...(byDocument ? [] : byCell(changes)), ...documents];
  }, [changes, byDocument]);
  return (
    <Paged items={groups} step={30}>
      {(shown) =>
        shown.map((group) => (
          <section key={group.id} class="card change-card">
            <header class="card-head">
              {group.cell ? (
                <CellHeading cell={group.cell} />
              ) : (
                <h2>
                  <FileName file={group.id} />
                </h2>
              )}
              <span class="muted">{count(group.changes.length, "place")}</span>
            </header>
            <Paged items={group.changes} step={group.cell ? 20 : 100} manual>
              {(own) => (
                <ul class="rows">
                  {own.map((change, i) => (
                    <ChangeRow key={change.figure || i} change={change} {...row} />
                  ))}
                </ul>
              )}
            </Paged>
          </section>
        ))
      }
    </Paged>
  );
}

export function CellValues({ cell }: { cell: ChangedCell }): JSX.Element {
  return (
    <OldAndNew old={cellValue(cell.was, cell.percent, cell.now)} now={cellValue(cell.now, cell.percent, cell.was)} />
  );
}

function CellHeading({ cell }: { cell: ChangedCell }): JSX.Element {
  return (
    <>
      <div class="grow">
        <h2>{cell.label || cellName(cell)}</h2>
        <p class="place">
          <FileName file={cell.file} /> {cellName(cell)}
        </p>
      </div>
      <CellValues cell={cell} />
    </>
  );
}

export function ChangeRow({
  change,
  outcome,
  before,
  after,
}: { change: Change } & Omit<ChangeCardsProps, "changes">): JSX.Element {
  const { tone, words } = outcome?.(change) ?? outcomeOf(change);
  return (
    <li class="change">
      {before?.(change)}
      <div class="change-text">
        <p class="place">
          <FileName file={change.file} /> {change.where}
        </p>
        {change.sentence && <Sentence sentence={change.sentence} text={change.old} />}
        {change.formula && <p class="muted">Calculated as {change.formula}</p>}
        {change.reason && <p class="reason">{sentence(change.reason)}</p>}
      </div>
      <OldAndNew old={change.old || "nothing"} now={change.new || (change.figure ? change.old : "nothing")} />
      <span class="change-outcome">
        <Badge tone={tone}>{words}</Badge>
        {after?.(change)}
      </span>
    </li>
  );
}

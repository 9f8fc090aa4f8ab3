import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Change } from "../../api/types";
import { cellName, count } from "../../app/words";
import { CellValues } from "../../documents/ChangeCards";
import { OldAndNew } from "../../documents/Sentence";
import { type Look, outcomeOf, severityOf } from "../../documents/status";
import { chosenOutcome } from "../changes/PrepareBar";
import { type CellNode, type Graph, isCell, type Node, type PlaceNode, step } from "./layout";

/** As in map.css: a row's height in pixels, and each column's edge in hundredths of the width. */
const rowHeight = 62;
const [cellsEnd, placesStart] = [39, 52];
const spareRows = 6;

interface GraphViewProps {
  graph: Graph;
  /** The worst severity of the findings about each figure and cell. */
  flags: ReadonlyMap<string, string>;
  selected: Node | undefined;
  onSelect: (node: Node | undefined) => void;
}

export const lookOf = (change: Change): Look => chosenOutcome(change) ?? outcomeOf(change);

/** Draws only the rows in view, and the lines that end in them. */
export function GraphView({ graph, flags, selected, onSelect }: GraphViewProps): JSX.Element {
  const viewport = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const [first, last] = [topRow - spareRows, topRow + window.innerHeight / rowHeight + spareRows];
  // One box is in the tab order, and stays drawn, so that scrolling never drops the focus.
  const anchor = selected ?? graph.cells[0];
  const inView = (node: Node): boolean => node.row >= first && node.row <= last;
  const drawn = (node: Node): boolean => inView(node) || node === anchor;
  const related = new Set<Node>(selected ? [selected, ...selected.linked] : []);
  const lines = graph.places.flatMap((place) =>
    place.linked.filter((cell) => inView(place) || inView(cell)).map((cell) => ({ cell, place })),
  );

  useLayoutEffect(() => {
    const box = viewport.current?.querySelector<HTMLElement>('[aria-pressed="true"]');
    if (!selected?.id || !box) return;
    box.focus({ preventScroll: true });
    box.scrollIntoView({ block: "nearest" });
  }, [selected?.id]);

  const onKeyDown = (event: KeyboardEvent, from: Node): void => {
    const to = step(graph, from, event.key);
    if (!to && event.key !== "Escape") return;
    event.preventDefault();
    onSelect(to);
  };
  const box = (node: Node): JSX.Element => {
    const flag = flags.get(node.id);
    const look = isCell(node)
      ? node.reach.cell.now === null
        ? "cell red missing"
        : "cell grey"
      : `place-box ${lookOf(node.change).tone}`;
    return (
      <button
        key={node.id}
        type="button"
        class={`box ${look}${related.has(node) ? " related" : ""}`}
        style={{ top: `${node.row * rowHeight}px` }}
        data-node={node.id}
        tabIndex={node === anchor ? 0 : -1}
        aria-pressed={node === selected}
        onClick={() => onSelect(node)}
        onKeyDown={(event) => onKeyDown(event, node)}
      >
        {isCell(node) ? <CellBox node={node} /> : <PlaceBox node={node} />}
        {flag && (
          <span class={`flag ${severityOf(flag).tone}`} role="img" aria-label="It has a finding">
            !
          </span>
        )}
      </button>
    );
  };
  const height = graph.rows * rowHeight;
  return (
    <div
      ref={viewport}
      class="graph"
      onScroll={(event) => setTopRow(Math.floor(event.currentTarget.scrollTop / rowHeight))}
    >
      <div class="graph-canvas" style={{ height: `${height}px` }}>
        <svg viewBox={`0 0 100 ${height}`} preserveAspectRatio="none" aria-hidden="true">
          {lines.map(({ cell, place }) => (
            <path
              key={`${cell.id} ${place.id}`}
              d={curve(cell, place)}
              class={`${lookOf(place.change).tone}${selected === cell || selected === place ? " related" : ""}`}
              data-cell={cell.id}
              data-figure={place.id}
            />
          ))}
        </svg>
        {graph.cells.filter(drawn).map(box)}
        {graph.places.filter(drawn).map(box)}
      </div>
    </div>
  );
}

function curve(cell: CellNode, place: PlaceNode): string {
  const middleOf = (node: Node): number => node.row * rowHeight + (rowHeight - 8) / 2;
  const [from, to, bend] = [middleOf(cell), middleOf(place), (cellsEnd + placesStart) / 2];
  return `M${cellsEnd} ${from}C${bend} ${from} ${bend} ${to} ${placesStart} ${to}`;
}

function CellBox({ node: { reach, linked } }: { node: CellNode }): JSX.Element {
  return (
    <>
      <b>{reach.cell.label || cellName(reach.cell)}</b>
      <span class="box-line">
        <CellValues cell={reach.cell} /> <small>{cellName(reach.cell)}</small>
        <span class="unseen">, reaches {count(linked.length, "place")}</span>
      </span>
    </>
  );
}

function PlaceBox({ node: { change } }: { node: PlaceNode }): JSX.Element {
  return (
    <>
      <span class="box-line">
        <OldAndNew old={change.old} now={change.new || change.old} />{" "}
        <span class="box-outcome">{lookOf(change).words}</span>
      </span>
      <small>
        {change.file}, {change.where}
      </small>
    </>
  );
}

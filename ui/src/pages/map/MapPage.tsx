import "./map.css";
import { MousePointerClick, SearchX } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import type { Finding, Schema } from "../../api/types";
import { route, setQuery } from "../../app/router";
import { cellId, cellName, count } from "../../app/words";
import { Link } from "../../components/Button";
import { type Choices, Segmented } from "../../components/Fields";
import { FileName, RevealButton } from "../../components/FileName";
import { Empty, Notice, Page } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { Loaded } from "../../components/Status";
import { CellGrid, usePieces } from "../../documents/CellGrid";
import { CellValues, ChangeRow } from "../../documents/ChangeCards";
import { FindingText, Problems } from "../../documents/Findings";
import { ChangeList, NothingChanged, WhyButton } from "../changes/ChangesPage";
import { Filters, useFiltered } from "../changes/Filters";
import { chosenOutcome, Include, PrepareBar } from "../changes/PrepareBar";
import { GraphView } from "./GraphView";
import { isCell, layOut, type Node } from "./layout";

const views: Choices = [
  ["graph", "Graph"],
  ["list", "List"],
];

export function MapPage(): JSX.Element {
  // As in map.css, a narrow window's boxes lose words. It is measured once, so that turning a phone keeps the view.
  const [narrow] = useState(() => matchMedia("(width < 700px)").matches);
  const view = route.value.query.view ?? (narrow ? "list" : "graph");
  const lead =
    view === "list"
      ? "Each changed cell, and every place that it reaches."
      : "Changed cells on the left, the places that they reach on the right. Every line is a link.";
  return (
    <Page
      title="Change map"
      lead={lead}
      actions={<Segmented label="View" value={view} choices={views} onChange={(to) => setQuery({ view: to })} />}
      wide
    >
      <Loaded query={useQuery("changes", {})}>
        {(reach) =>
          view === "list" ? (
            <ChangeList reach={reach} />
          ) : (
            <>
              <Problems problems={reach.problems} />
              {reach.changes.length > 0 ? <ChangeMap reach={reach} /> : <NothingChanged />}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

/** The ids of the boxes that a finding is about. */
function subjectsOf(finding: Finding): string[] {
  return finding.figure ? [finding.figure] : (finding.numbers ?? []).map(cellId);
}

function ChangeMap({ reach }: { reach: Schema["Reach"] }): JSX.Element {
  const listed = useFiltered(reach.changes);
  const graph = useMemo(() => layOut(listed), [listed]);
  const pressing = useMemo(() => reach.findings.filter((finding) => finding.severity !== "info"), [reach]);
  // Findings come worst first, and the last entry for a key is the one that a Map keeps.
  const flags = useMemo(
    () =>
      new Map(
        pressing.toReversed().flatMap((finding) => subjectsOf(finding).map((id) => [id, finding.severity] as const)),
      ),
    [pressing],
  );
  const elsewhere = pressing.filter((finding) => !subjectsOf(finding).some((id) => graph.nodes.has(id))).length;
  const [selectedId, setSelectedId] = useState<string>();
  const selected = graph.nodes.get(selectedId ?? "");
  const select = (node: Node | undefined): void => setSelectedId(node?.id);
  return (
    <>
      {elsewhere > 0 && (
        <Notice
          tone="amber"
          actions={
            <Link kind="plain" to={{ page: "changes" }}>
              Read the findings
            </Link>
          }
        >
          {count(elsewhere, "finding is", "findings are")} about something that is not on this map.
        </Notice>
      )}
      <Filters changes={reach.changes} />
      {graph.rows === 0 ? (
        <Empty icon={SearchX} title="No change fits that" />
      ) : (
        <div class="map">
          <section class="card" aria-label="The map">
            <header class="graph-head">
              <span>{count(graph.cells.length, "changed cell")}</span>
              <span>{count(graph.places.length, "place")}</span>
            </header>
            <GraphView graph={graph} flags={flags} selected={selected} onSelect={select} />
          </section>
          <aside class="card map-detail" aria-label="The chosen box">
            {selected ? (
              <Detail
                key={selected.id}
                node={selected}
                findings={reach.findings.filter((finding) => subjectsOf(finding).includes(selected.id))}
              />
            ) : (
              <Empty icon={MousePointerClick} title="Choose a box to follow its links">
                The arrow keys move along the columns and the lines.
              </Empty>
            )}
          </aside>
        </div>
      )}
      <PrepareBar reach={reach} />
    </>
  );
}

function Detail({ node, findings }: { node: Node; findings: Finding[] }): JSX.Element {
  const cells = (isCell(node) ? [node] : node.linked).map(({ reach }) => reach.cell);
  const changes = isCell(node) ? node.reach.changes : [node.change];
  const file = isCell(node) ? node.reach.cell.file : node.change.file;
  const present = cells.filter((cell) => cell.now !== null);
  const grid = usePieces(present); // the changes are below it, and would move when it came
  return (
    <>
      <div class="card-body stack">
        <div class="row spread">
          <h2>
            <FileName file={file} />
          </h2>
          <RevealButton file={file} />
        </div>
        {cells.map((cell) => (
          <p key={cellId(cell)}>
            {cell.label} ({cellName(cell)}) <CellValues cell={cell} />
          </p>
        ))}
        {findings.map((finding) => (
          <div key={finding.id} class="finding">
            <FindingText finding={finding} />
          </div>
        ))}
        <CellGrid cells={present} />
      </div>
      <Paged items={grid.awaited ? [] : changes} step={20} manual>
        {(shown) => (
          <ul class="rows">
            {shown.map((change) => (
              <ChangeRow
                key={change.figure}
                change={change}
                outcome={chosenOutcome}
                before={() => <Include change={change} />}
                after={() => <WhyButton change={change} />}
              />
            ))}
          </ul>
        )}
      </Paged>
    </>
  );
}

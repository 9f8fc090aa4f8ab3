import type { JSX } from "preact";
import { useQuery } from "../api/query";
import type { Schema } from "../api/types";
import { cellName, cellValue, count, sentence } from "../app/words";
import { FileName, RevealButton } from "../components/FileName";
import { Badge, Facts } from "../components/Layout";
import { Loaded } from "../components/Status";
import { CellGrid, usePieces } from "./CellGrid";
import { Entered } from "./Entered";
import { FigureActions } from "./FigureActions";
import { OldAndNew, Sentence } from "./Sentence";
import { standingOf, standings } from "./status";

/** Says where a figure comes from, shows that cell in its grid, and offers what can be done about it. */
export function Why({ figure }: { figure: string }): JSX.Element {
  const query = useQuery("why", { figure });
  const pieces = usePieces(query.data?.cells ?? []);
  return (
    <Loaded query={query} also={[pieces]}>
      {(why) => <Explanation why={why} />}
    </Loaded>
  );
}

const scales: Record<number, string> = { 3: "thousands", 6: "millions", 9: "billions" };

function Explanation({ why }: { why: Schema["Explanation"] }): JSX.Element {
  const { figure, cells, reasons, elsewhere } = why;
  const look = standings[standingOf(figure)];
  const mostElsewhere = 12;
  return (
    <div class="stack why">
      <div class="row">
        <span class="why-figure">
          <OldAndNew old={figure.text} now={figure.expected || figure.text} />
        </span>
        <Badge tone={look.tone}>{look.words}</Badge>
      </div>
      <div>
        <div class="row spread">
          <FileName file={figure.file} />
          <RevealButton file={figure.file} />
        </div>
        <p class="muted">{figure.where}</p>
      </div>
      {figure.sentence && (
        <Sentence sentence={figure.sentence} text={figure.text} offset={figure.sentence_offset ?? 0} />
      )}
      {figure.reason && <p>{sentence(figure.reason)}</p>}
      <Facts
        pairs={[
          ["Calculation", figure.formula],
          ...cells.map((cell): [string, JSX.Element] => [cellName(cell), <CellMeaning key={cell.cell} cell={cell} />]),
        ]}
      />
      <Entered entries={figure.entered ?? []} />
      <CellGrid cells={cells} />
      {reasons.length > 0 && (
        <div>
          <h3>Why</h3>
          <ul class="bullets">
            {reasons.map((reason) => (
              <li key={reason}>{sentence(reason)}</li>
            ))}
          </ul>
        </div>
      )}
      {elsewhere.length > 0 && (
        <details>
          <summary>The same cell is in {count(elsewhere.length, "other place")}</summary>
          <ul class="bullets">
            {elsewhere.slice(0, mostElsewhere).map((other) => (
              <li key={other.id}>
                <b>{other.text}</b> in {other.file}, {other.where}
              </li>
            ))}
            {elsewhere.length > mostElsewhere && <li>and {elsewhere.length - mostElsewhere} more</li>}
          </ul>
        </details>
      )}
      <FigureActions figure={figure} question={why.question} />
    </div>
  );
}

function CellMeaning({ cell }: { cell: Schema["CellInfo"] }): JSX.Element {
  const scale = scales[cell.scale ?? 0];
  return (
    <>
      {cell.label}: <b>{cell.text}</b>
      {scale && `, in ${scale}`}
      {cell.was !== undefined && <span class="muted"> (was {cellValue(cell.was, cell.percent, cell.value)})</span>}
      {cell.formula && <code class="formula">={cell.formula.replace(/^=/, "")}</code>}
    </>
  );
}

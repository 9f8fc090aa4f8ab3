import type { ComponentChildren, JSX } from "preact";
import type { Finding, Schema } from "../api/types";
import { cellName, cellValue, count, number, plainHint, sentence } from "../app/words";
import { FileName } from "../components/FileName";
import { Badge, Card } from "../components/Layout";
import { Paged } from "../components/Paged";
import { ErrorNote } from "../components/Status";
import { OldAndNew } from "./Sentence";
import { severityOf } from "./status";

interface FindingsProps {
  findings: readonly Finding[];
  /** The controls under a finding. */
  controls?: (finding: Finding) => ComponentChildren;
}

/** Findings that must be read first are never behind "Show more". */
export function Findings({ findings, controls }: FindingsProps): JSX.Element | null {
  if (findings.length === 0) return null;
  const urgent = findings.filter((finding) => finding.severity === "read_first").length;
  return (
    <Card title={`Findings (${number(findings.length)})`} flush>
      <Paged key={urgent} items={findings} step={Math.max(urgent, 8)} manual>
        {(shown) => (
          <ul class="rows">
            {shown.map((finding) => (
              <li key={finding.id} class="finding">
                <FindingText finding={finding}>{controls?.(finding)}</FindingText>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

export function FindingText({ finding, children }: { finding: Finding; children?: ComponentChildren }): JSX.Element {
  const { tone, words } = severityOf(finding.severity);
  const hint = plainHint(finding.hint ?? "");
  return (
    <>
      <Badge tone={tone}>{words}</Badge>
      <div class="stack tight">
        <p>{sentence(finding.message)}</p>
        {finding.file && (
          <p class="place">
            <FileName file={finding.file} /> {finding.where}
          </p>
        )}
        {(finding.after || finding.before) && <q>{finding.after || finding.before}</q>}
        {finding.numbers?.map((cell) => (
          <p key={cellName(cell)} class="muted">
            {cell.label} ({cellName(cell)}):{" "}
            <OldAndNew
              old={cellValue(cell.was ?? cell.now, cell.percent, cell.now)}
              now={cellValue(cell.now, cell.percent, cell.was)}
            />
          </p>
        ))}
        {finding.offer && (
          <p class="offer">
            <span>Suggested wording</span> <q>{finding.offer.sentence}</q>
          </p>
        )}
        {finding.sentences && <Sentences sentences={finding.sentences} />}
        {hint && <p class="muted">{hint}</p>}
        {children && <div class="row">{children}</div>}
      </div>
    </>
  );
}

function Sentences({ sentences }: { sentences: Schema["RefreshQuoted"][] }): JSX.Element {
  return (
    <details>
      <summary>Read {count(sentences.length, "sentence")}</summary>
      <Paged items={sentences} step={20} manual>
        {(shown) => (
          <ul class="bullets">
            {shown.map((quoted, i) => (
              <li key={i}>
                <q>{quoted.after}</q>{" "}
                <span class="muted">
                  {quoted.file}, {quoted.where}
                  {quoted.stale && `; out of date: ${quoted.stale.join(", ")}`}
                  {quoted.words.length > 0 && `; not checked: ${quoted.words.join(", ")}`}
                </span>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </details>
  );
}

/** The files that could not be read. */
export function Problems({ problems }: { problems: readonly Schema["FileProblem"][] }): JSX.Element {
  return (
    <Paged items={problems} step={5} manual>
      {(shown) =>
        shown.map(({ file, message = file, hint = "" }) => <ErrorNote key={file} error={{ message, hint }} />)
      }
    </Paged>
  );
}

// Shows all that a proposal's digest covers, wherever the owner is asked about it.
import type { JSX } from "preact";
import { Failure } from "../api/failure";
import type { Change, Proposal, Release, Schema } from "../api/types";
import { count, sentence } from "../app/words";
import { Diff } from "../components/Diff";
import { Checkbox } from "../components/Fields";
import { FileName, RevealButton } from "../components/FileName";
import { Badge, Card, Notice } from "../components/Layout";
import { Paged } from "../components/Paged";
import { ChangeCards } from "./ChangeCards";
import { Findings } from "./Findings";
import { ReleasedPages } from "./PagePicture";
import type { Look } from "./status";

type Header = Pick<Release, "id" | "state" | "summary" | "digest" | "created" | "by" | "note">;

export function headerOf({ release, proposal, review, matter }: Proposal): Header {
  const header = release ?? proposal ?? review ?? matter;
  if (!header) throw new Failure("internal", "this page does not know that kind of proposal");
  return header;
}

/** Its files were written, whether or not that has been taken back since. */
export function isWritten({ state }: Release): boolean {
  return state === "published" || state === "restored";
}

/** Counts the findings that an approval must acknowledge. */
export function readFirst(proposal: Proposal): number {
  return proposal.release?.findings.filter((finding) => finding.severity === "read_first").length ?? 0;
}

interface AcknowledgementProps {
  proposal: Proposal;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Acknowledgement({ proposal, ...checkbox }: AcknowledgementProps): JSX.Element | null {
  const findings = readFirst(proposal);
  if (findings === 0) return null;
  return <Checkbox {...checkbox}>I have read the {count(findings, "finding")} marked “Read first”</Checkbox>;
}

export function ProposalBody({
  proposal: { release, proposal: batch, review, matter },
}: {
  proposal: Proposal;
}): JSX.Element {
  return (
    <>
      {release && <ReleaseBody release={release} />}
      {batch && <Rulings batch={batch} />}
      {review?.faults.map((fault) => (
        <Notice key={fault.id} tone="red" title={sentence(fault.message)} />
      ))}
      {matter?.sections.map((section, i) => (
        <Section key={i} section={section} />
      ))}
    </>
  );
}

const steps: Record<string, string> = {
  create: "New file",
  replace: "New version, with a backup of the old",
  delete: "Removal, with a backup",
  move: "Move",
};

function ReleaseBody({ release }: { release: Release }): JSX.Element {
  const outcome = (change: Change): Look | undefined => {
    if (change.action !== "update" || release.state === "waiting") return undefined;
    return isWritten(release) ? { tone: "green", words: "Updated" } : { tone: "grey", words: "Not written" };
  };
  return (
    <>
      <Findings findings={release.findings} />
      <Card title="Files" flush actions={release.tracked && <Badge tone="purple">Tracked changes in Word</Badge>}>
        <ul class="rows">
          {release.steps.map((step) => {
            const edition = release.editions?.find(({ to }) => to === step.path);
            const fate = edition && edition.from !== edition.to ? `; ${edition.from} stays, and counts as issued` : "";
            return (
              <li key={step.path} class="row">
                <span class="grow">
                  <FileName file={step.path} />
                </span>
                <span class="muted">
                  {steps[step.op] ?? step.op}
                  {step.to && ` to ${step.to}`}
                  {edition && `: ${edition.from_period} to ${edition.to_period}${fate}`}
                </span>
                {(step.op === "replace" || (release.state === "published" && step.op !== "delete")) && (
                  <RevealButton file={step.path} />
                )}
              </li>
            );
          })}
          {release.sources.map((source) => (
            <li key={source.path} class="row">
              <span class="grow">
                <FileName file={source.path} />
              </span>
              <span class="muted">Source; read, not changed</span>
              <RevealButton file={source.path} />
            </li>
          ))}
        </ul>
      </Card>
      <ReleasedPages release={release} />
      {release.sections?.map((section, i) => (
        <Section key={i} section={section} />
      ))}
      <ChangeCards changes={release.changes} byDocument={release.purpose !== "refresh"} outcome={outcome} />
    </>
  );
}

function Rulings({ batch }: { batch: Schema["Batch"] }): JSX.Element {
  return (
    <>
      {batch.misses.length > 0 && (
        <Notice tone="amber" title={`${count(batch.misses.length, "link")} cannot be carried over`}>
          <ul class="bullets">
            {batch.misses.map((miss, i) => (
              <li key={i}>{miss}</li>
            ))}
          </ul>
        </Notice>
      )}
      <Card flush>
        <Paged items={batch.rulings}>
          {(shown) => (
            <ul class="rows">
              {shown.map((ruling, i) => (
                <li key={i}>
                  <p>
                    <b>{ruling.text ?? (ruling.where ? "" : ruling.file)}</b> {ruling.says}
                  </p>
                  {ruling.file && ruling.where && (
                    <p class="place">
                      <FileName file={ruling.file} /> {ruling.where}
                    </p>
                  )}
                </li>
              ))}
            </ul>
          )}
        </Paged>
      </Card>
    </>
  );
}

export function Section({ section: { title, text, style } }: { section: Schema["Section"] }): JSX.Element {
  if (style === "warning") {
    return (
      <Notice tone="amber" title={title}>
        <p class="lines">{text}</p>
      </Notice>
    );
  }
  return (
    <Card title={title}>
      {style === "diff" ? <Diff text={text} /> : style === "prose" ? <p class="lines">{text}</p> : <pre>{text}</pre>}
    </Card>
  );
}

import { CalendarArrowUp, CircleCheck, CircleHelp, FileSearch, RefreshCw, SearchX } from "lucide-preact";
import type { JSX } from "preact";
import { refresh } from "../../api/live";
import { useQuery } from "../../api/query";
import type { Change, Finding, Schema } from "../../api/types";
import { useInbox, useWaitingReleases } from "../../app/projects";
import { capital } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { Checkbox, toggled } from "../../components/Fields";
import { Empty, Notice, Page } from "../../components/Layout";
import { Loaded } from "../../components/Status";
import { ChangeCards } from "../../documents/ChangeCards";
import { FindingControls } from "../../documents/FindingControls";
import { Findings, Problems } from "../../documents/Findings";
import { explain } from "../../documents/WhyDialog";
import { choose, releaseChoices } from "./choices";
import { Filters, useFiltered } from "./Filters";
import { chosenOutcome, Include, PrepareBar } from "./PrepareBar";
import { offerRoll } from "./RollDialog";

export function ChangesPage(): JSX.Element {
  const query = useQuery("changes", {});
  const actions = (
    <>
      <Button icon={RefreshCw} busy={query.outdated} onClick={refresh}>
        Check the sources
      </Button>
      <Link kind="plain" to={{ page: "review" }}>
        <FileSearch size={16} aria-hidden="true" /> Review the documents
      </Link>
      <Button icon={CalendarArrowUp} onClick={offerRoll}>
        Roll forward
      </Button>
    </>
  );
  return (
    <Page
      title="Changes"
      lead="Each changed cell, and every place that it reaches. Nothing is written until you approve."
      actions={actions}
    >
      <WaitingReleases />
      <Loaded query={query} also={[useInbox()]}>
        {(reach) => <ChangeList reach={reach} />}
      </Loaded>
    </Page>
  );
}

function WaitingReleases(): JSX.Element {
  const waiting = useWaitingReleases();
  return (
    <>
      {waiting.map((item) => (
        <Notice
          key={item.id}
          tone="blue"
          title="A release waits for you"
          actions={
            <Link kind="plain" to={{ page: "releases", item: item.id }}>
              Review it
            </Link>
          }
        >
          {capital(item.summary)}
        </Notice>
      ))}
    </>
  );
}

export function NothingChanged(): JSX.Element {
  const tieOut = (
    <Link kind="plain" to={{ page: "check" }}>
      Check every figure
    </Link>
  );
  return (
    <Empty icon={CircleCheck} title="No linked figure needs to change" actions={tieOut}>
      When a workbook is saved with new numbers, they appear here.
    </Empty>
  );
}

export function ChangeList({ reach }: { reach: Schema["Reach"] }): JSX.Element {
  const { changes, findings, problems } = reach;
  const listed = useFiltered(changes);
  releaseChoices(); // read here, so that the cards are drawn again when a choice changes
  return (
    <>
      <Problems problems={problems} />
      <Findings findings={findings} controls={(finding) => <Controls finding={finding} />} />
      {changes.length > 0 && <Filters changes={changes} />}
      {changes.length === 0 && !findings.some(({ kind }) => kind === "mismatch") && <NothingChanged />}
      {changes.length > 0 && listed.length === 0 && <Empty icon={SearchX} title="No change fits that" />}
      <ChangeCards
        changes={listed}
        outcome={chosenOutcome}
        before={(change) => <Include change={change} />}
        after={(change) => <WhyButton change={change} />}
      />
      {(changes.length > 0 || findings.some(({ offer, kind }) => offer || kind === "mismatch")) && (
        <PrepareBar reach={reach} />
      )}
    </>
  );
}

function Controls({ finding }: { finding: Finding }): JSX.Element {
  const { taken } = releaseChoices();
  return (
    <>
      {finding.offer && (
        <Checkbox
          checked={taken.has(finding.id)}
          onChange={(wanted) => choose({ taken: toggled(taken, finding.id, wanted) })}
        >
          Use the suggested wording
        </Checkbox>
      )}
      <FindingControls finding={finding} />
    </>
  );
}

export function WhyButton({ change }: { change: Change }): JSX.Element {
  const verb = change.action === "update" ? "Explain" : "Settle";
  return (
    <Button kind="quiet" icon={CircleHelp} label={`${verb} ${change.old}`} onClick={() => explain(change.figure)} />
  );
}

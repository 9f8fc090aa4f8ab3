import { ArrowLeft, ChevronLeft, ChevronRight, SearchX } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../api/query";
import { count, sentence, when } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { TextField } from "../../components/Fields";
import { Card, Empty, Page } from "../../components/Layout";
import { ErrorNote } from "../../components/Status";
import { ownerCall } from "../../owner/call";
import { decide } from "../../owner/decide";
import { AnswerBadge } from "./AnswerBadge";
import { answerOf, type Board, type ColumnName, columns, hasClaims, type Requirement } from "./answers";
import { Tests } from "./Tests";

export function RequirementPage({ board, id }: { board: Board; id: string }): JSX.Element {
  const at = board.requirements.findIndex((candidate) => candidate.id === id);
  const [previous, requirement, next] = [at - 1, at, at + 1].map((i) => board.requirements[i]);
  const back = (
    <Link class="back" to={{ page: "board" }}>
      <ArrowLeft size={16} aria-hidden="true" /> Requirements board
    </Link>
  );
  if (!requirement) {
    return (
      <Page title={id} above={back}>
        <Empty icon={SearchX} title={`${board.criteria_file} has no such requirement`} />
      </Page>
    );
  }
  const neighbours = (
    <>
      {previous && (
        <Link kind="plain" to={{ page: "board", item: previous.id }}>
          <ChevronLeft size={16} aria-hidden="true" /> {previous.id}
        </Link>
      )}
      {next && (
        <Link kind="plain" to={{ page: "board", item: next.id }}>
          {next.id} <ChevronRight size={16} aria-hidden="true" />
        </Link>
      )}
    </>
  );
  return (
    <Page title={id} above={back} actions={neighbours}>
      <div class="board-wording">
        <p>{requirement.text}</p>
        {requirement.detail && <p class="lines muted">{requirement.detail}</p>}
        <small>
          {requirement.file}, line {requirement.line}
        </small>
      </div>
      <div class="board-tallies">
        {columns.map((column) => (
          <section key={column.name} class="card board-tally board-answer">
            <div class="row spread">
              <h2>{column.title}</h2>
              <AnswerBadge answer={answerOf(column, requirement)} />
            </div>
            <p class="muted">{reasons[column.name](requirement)}</p>
          </section>
        ))}
      </div>
      <Tests requirement={requirement} />
      <SignOff requirement={requirement} />
    </Page>
  );
}

const reasons: Record<ColumnName, (requirement: Requirement) => string> = {
  coverage(requirement) {
    if (requirement.coverage === "none") return "No test is linked to it.";
    if (requirement.coverage === "partial") return "Its tests cover only a part of it.";
    return hasClaims(requirement)
      ? "An agent says that these tests check it. Accepting confirms that."
      : "A link is a claim. Read the tests to see whether it holds.";
  },
  outcome({ tests }) {
    const passing = tests.filter(({ outcome }) => outcome === "pass").length;
    return tests.length === 0 ? "There is nothing to run." : `${passing} of ${count(tests.length, "test")} passed.`;
  },
  freshness({ freshness, changed_files, tests }) {
    if (freshness === "stale") return `Changed since the tests ran: ${changed_files.join(", ") || "tracked files"}.`;
    if (freshness !== "current") return "No report is known to be of these files.";
    return tests.every((test) => test.witnessed)
      ? "tieout saw the tests run, and no tracked file has changed since."
      : "No tracked file has changed since the report was imported.";
  },
  review({ review_detail: detail }) {
    if (!detail) return "Nobody has signed it off.";
    const who = detail.imported
      ? "in Show Your Work (imported)"
      : `by ${detail.name || detail.by} (${detail.assurance})`;
    const since = detail.stale_because.length > 0 ? ` Since then, ${detail.stale_because.join("; ")}.` : "";
    return sentence(`${detail.decision} ${who}, ${when(detail.at)}`) + since;
  },
};

function SignOff({ requirement }: { requirement: Requirement }): JSX.Element {
  const [note, setNote] = useState("");
  const action = useAction();
  const sign = (decision: string, verb: string) => (): Promise<void> =>
    action.run(async () => {
      await decide(await ownerCall("board_review", { requirement: requirement.id, decision, note }), verb);
      setNote("");
    });
  const earlier = requirement.review_detail?.note;
  return (
    <Card title="Sign-off">
      {earlier && (
        <p class="board-note lines">
          <small>Note on the last sign-off</small>
          {earlier}
        </p>
      )}
      <TextField
        label="Note"
        help="It goes into the history with your decision, which lasts until the wording, the code or the tests change."
        lines={2}
        value={note}
        onChange={setNote}
      />
      <div class="row">
        <Button kind="primary" disabled={action.busy} onClick={sign("accepted", "Accept")}>
          Accept
        </Button>
        <Button kind="danger" disabled={action.busy} onClick={sign("rejected", "Reject")}>
          Reject
        </Button>
      </div>
      <ErrorNote error={action.error} />
    </Card>
  );
}

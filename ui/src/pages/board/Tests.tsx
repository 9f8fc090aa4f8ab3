import { FlaskConical, Link2, Paperclip, Unlink } from "lucide-preact";
import type { JSX } from "preact";
import { useAction, useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { route, setQuery } from "../../app/router";
import { capital, when } from "../../app/words";
import { Button } from "../../components/Button";
import { showDialog } from "../../components/Dialog";
import { Diff } from "../../components/Diff";
import { Badge, Card, Empty, Notice } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { ErrorNote, Loaded } from "../../components/Status";
import { ownerCall } from "../../owner/call";
import { decide } from "../../owner/decide";
import { AnswerBadge } from "./AnswerBadge";
import { answerFor, freshness, keyOf, outcome, outcomeOf, type Requirement, type Test } from "./answers";
import { LinkDialog } from "./LinkDialog";
import { Sentences } from "./Requirements";

async function unlink(links: Schema["TestLinks"]): Promise<void> {
  const { proposal } = await ownerCall("board_unlink", links);
  if (proposal) await decide({ matter: proposal }, "Unlink");
}

/** The part of an id after its class, and the class. */
function parts(id: string): [name: string, owner: string] {
  const at = id.indexOf("::");
  return at < 0 ? [id, ""] : [id.slice(at + 2), id.slice(0, at)];
}

/** A requirement's tests beside the source of one: the chosen one, or else the first that is as bad as any. */
export function Tests({ requirement }: { requirement: Requirement }): JSX.Element {
  const { id, tests, evidence } = requirement;
  const action = useAction();
  const chosen =
    tests.find((test) => test.test_id === route.value.query.test) ??
    tests.find((test) => outcomeOf(test) === keyOf(outcome, requirement));
  const link = (): Promise<void> =>
    action.run(async () => {
      const links = await showDialog<Schema["TestLinks"]>((close) => <LinkDialog requirement={id} close={close} />);
      const proposal = links && (await ownerCall("board_link", links)).proposal;
      if (proposal) await decide({ matter: proposal }, "Link");
    });
  const linkButton = (kind: "quiet" | "plain"): JSX.Element => (
    <Button kind={kind} icon={Link2} disabled={action.busy} onClick={link}>
      Link a test
    </Button>
  );
  return (
    <>
      <ErrorNote error={action.error} />
      {chosen ? (
        <div class="board-tests">
          <Card title="Tests" actions={linkButton("quiet")} flush>
            <Paged items={tests} step={12} manual>
              {(shown) => (
                <ul class="rows links">
                  {shown.map((test) => (
                    <TestRow key={test.test_id} test={test} current={test === chosen} />
                  ))}
                </ul>
              )}
            </Paged>
          </Card>
          <TestDetail
            test={chosen}
            unlink={() => action.run(() => unlink({ requirement: id, test_ids: [chosen.test_id] }))}
          />
        </div>
      ) : (
        <Empty icon={FlaskConical} title="No test is linked" actions={linkButton("plain")}>
          Link one that would fail if this were broken, or put {id} in its name.
        </Empty>
      )}
      {evidence.length > 0 && (
        <Card title="Other evidence" flush>
          <ul class="rows">
            {evidence.map(({ file = "", note }) => (
              <li key={file} class="row">
                <Paperclip size={16} aria-hidden="true" />
                <span class="grow">
                  <code>{file}</code>
                  {note && <small>{note}</small>}
                </span>
                <Button
                  kind="quiet"
                  icon={Unlink}
                  label={`Unlink ${file}`}
                  onClick={() => action.run(() => unlink({ requirement: id, files: [file] }))}
                />
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}

function TestRow({ test, current }: { test: Test; current: boolean }): JSX.Element {
  const [name, owner] = parts(test.test_id);
  return (
    <li>
      <button type="button" aria-current={current} onClick={() => setQuery({ test: test.test_id })}>
        <span class="board-test-name">
          <code>{name}</code>
          <small>{owner}</small>
        </span>
        <AnswerBadge answer={answerFor(outcome, outcomeOf(test))} />
      </button>
    </li>
  );
}

function linkedHow({ linked_by, family, claimed, partial, note }: Test): string {
  const how = linked_by === "name" ? "Linked by the ID in its name" : claimed ? "Claimed, not confirmed" : "Linked";
  return `${how}${family ? `, as one of ${family}` : ""}${partial ? "; covers a part" : ""}${note ? `: ${note}` : "."}`;
}

function TestDetail({ test, unlink }: { test: Test; unlink: () => void }): JSX.Element {
  const evidence = useQuery("board_evidence", { test_id: test.test_id }, { follow: "state" });
  const { tone } = answerFor(outcome, test.outcome);
  const actions = (
    <>
      {test.witnessed && <Badge tone="blue">Witnessed</Badge>}
      {test.run_id && <AnswerBadge answer={answerFor(freshness, test.freshness)} />}
      <Button kind="quiet" icon={Unlink} onClick={unlink}>
        Unlink
      </Button>
    </>
  );
  return (
    <Card title={<code class="board-test-title">{parts(test.test_id)[0]}</code>} actions={actions}>
      <p class="muted">{linkedHow(test)}</p>
      {test.message && (
        <Notice tone={tone === "red" ? "red" : "grey"}>
          <pre>{test.message}</pre>
        </Notice>
      )}
      {test.cautions && (
        <Notice tone="amber">
          <Sentences items={test.cautions} />
        </Notice>
      )}
      {test.failed_before && (
        <Notice tone="blue" title={`It failed before the fix, ${when(test.failed_before.at)}`}>
          <pre>{test.failed_before.message}</pre>
        </Notice>
      )}
      <Loaded query={evidence}>{(found) => <Source evidence={found} />}</Loaded>
    </Card>
  );
}

function Source({ evidence }: { evidence: Schema["TestEvidence"] }): JSX.Element {
  const { file, lines, source, diff, status, base, notes } = evidence;
  const first = lines?.[0] ?? 1;
  return (
    <>
      {file && (
        <div class="board-code">
          <header>
            <code>{file}</code>
            <span class="muted">
              {base.ok ? status && `${capital(status)}, against ${base.ref}` : "No base to compare"}
            </span>
          </header>
          <pre class="board-source">
            {source.split("\n").map((line, i) => (
              <span key={i} data-line={first + i}>{`${line}\n`}</span>
            ))}
          </pre>
        </div>
      )}
      {diff && (
        <div class="board-code">
          <header>
            <b>What changed in the {evidence.diff_scope === "method" ? "test" : "file"}</b>
          </header>
          <Diff text={withoutNames(diff)} />
        </div>
      )}
      {notes.length > 0 && (
        <div class="muted">
          <Sentences items={notes} />
        </div>
      )}
    </>
  );
}

/** Leaves out the two lines that name the file, which is named above them. */
export function withoutNames(diff: string): string {
  return diff.replace(/^--- .*\n\+\+\+ .*\n/, "");
}

import { ChevronRight } from "lucide-preact";
import type { JSX } from "preact";
import { useAction } from "../../api/query";
import { route, setQuery } from "../../app/router";
import { count, number, sentence } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { Card, Notice } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { ErrorNote } from "../../components/Status";
import { ownerCall } from "../../owner/call";
import { decide } from "../../owner/decide";
import { AnswerBadge } from "./AnswerBadge";
import { answerOf, type Board, type Column, columns, hasClaims, keyOf, type Requirement } from "./answers";

export function Requirements({ board }: { board: Board }): JSX.Element {
  const only = route.value.query.only ?? "";
  const shown = board.requirements.filter(
    (requirement) => !only || columns.some((column) => only === `${column.name}:${keyOf(column, requirement)}`),
  );
  return (
    <>
      <div class="board-tallies">
        {columns.map((column) => (
          <Tally key={column.name} column={column} requirements={board.requirements} only={only} />
        ))}
      </div>
      <Notices board={board} />
      <Card flush>
        <div class="board-head" aria-hidden="true">
          <span>Requirement</span>
          {columns.map(({ title }) => (
            <span key={title}>{title}</span>
          ))}
        </div>
        <Paged items={shown}>
          {(requirements) => (
            <ul class="rows links board-rows">
              {requirements.map((requirement) => (
                <Row key={requirement.id} requirement={requirement} />
              ))}
            </ul>
          )}
        </Paged>
        {only && (
          <button type="button" class="more" onClick={() => setQuery({ only: "" })}>
            Show all {count(board.requirements.length, "requirement")}
          </button>
        )}
      </Card>
    </>
  );
}

interface TallyProps {
  column: Column;
  requirements: Requirement[];
  only: string;
}

/** One column's answers, counted. Each count narrows the list to its requirements. */
function Tally({ column, requirements, only }: TallyProps): JSX.Element {
  const parts = Object.entries(column.answers).map(([value, answer]) => ({
    ...answer,
    filter: `${column.name}:${value}`,
    n: requirements.filter((requirement) => keyOf(column, requirement) === value).length,
  }));
  const present = parts.filter(({ n }) => n > 0);
  return (
    <section class="card board-tally">
      <h2>{column.title}</h2>
      <small>{column.question}</small>
      <p class="board-figure">
        <b>{number(parts[0]?.n ?? 0)}</b> of {number(requirements.length)}
      </p>
      <div class="board-bar" aria-hidden="true">
        {present.map(({ filter, tone, n }) => (
          <span key={filter} class={tone} style={{ flexGrow: n }} />
        ))}
      </div>
      <div class="board-legend">
        {present.map(({ filter, tone, n, words }) => (
          <button
            key={filter}
            type="button"
            class={tone}
            aria-pressed={only === filter}
            onClick={() => setQuery({ only: only === filter ? "" : filter })}
          >
            {number(n)} {words.toLowerCase()}
          </button>
        ))}
      </div>
    </section>
  );
}

function Notices({ board }: { board: Board }): JSX.Element {
  const action = useAction();
  const claimed = board.requirements.filter(hasClaims).length;
  const confirm = (
    <Button
      busy={action.busy}
      onClick={() => action.run(async () => decide(await ownerCall("board_confirm", {}), "Confirm"))}
    >
      Review the links
    </Button>
  );
  return (
    <>
      {board.failures.length > 0 && (
        <Notice tone="red" title="Something failed outside any test">
          <Sentences items={board.failures} />
        </Notice>
      )}
      {board.warnings.length > 0 && (
        <Notice tone="amber">
          <Sentences items={board.warnings} />
        </Notice>
      )}
      {!board.latest_run && (
        <Notice tone="blue" title="No test run yet">
          Import a report, or run the tests through tieout: <code>tieout board run -- COMMAND</code>
        </Notice>
      )}
      {claimed > 0 && (
        <Notice tone="purple" title={`An agent has linked tests to ${count(claimed, "requirement")}`} actions={confirm}>
          The gate counts a link only once you have confirmed it, or accepted its requirement.
        </Notice>
      )}
      <ErrorNote error={action.error} />
    </>
  );
}

export function Sentences({ items }: { items: string[] }): JSX.Element {
  return (
    <Paged items={items} step={5} manual>
      {(shown) => (
        <ul class={items.length > 1 ? "bullets" : undefined}>
          {shown.map((item, i) => (
            <li key={i}>{sentence(item)}</li>
          ))}
        </ul>
      )}
    </Paged>
  );
}

function Row({ requirement }: { requirement: Requirement }): JSX.Element {
  const failing = requirement.tests.find(({ outcome }) => outcome === "fail" || outcome === "error");
  const remark = failing?.message.split("\n")[0] || requirement.tests.flatMap((test) => test.cautions ?? [])[0];
  return (
    <li>
      <Link to={{ page: "board", item: requirement.id }}>
        <span class="board-what">
          <code class="board-id">{requirement.id}</code>
          <span>
            {requirement.text}
            {remark && <small>{remark}</small>}
          </span>
        </span>
        {columns.map((column) => (
          <span key={column.name}>
            <span class="unseen">{column.title}: </span>
            <AnswerBadge answer={answerOf(column, requirement)} />
          </span>
        ))}
        <ChevronRight size={18} aria-hidden="true" />
      </Link>
    </li>
  );
}

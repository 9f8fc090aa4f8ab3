import "./questions.css";
import { signal } from "@preact/signals";
import { CheckCheck, SearchX } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useAction, useQuery } from "../../api/query";
import { route, setQuery } from "../../app/router";
import { useShortcuts } from "../../app/shortcuts";
import { count, number } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { choicesOf, Select } from "../../components/Fields";
import { ActionBar, Empty, Page } from "../../components/Layout";
import { ErrorNote, Loaded } from "../../components/Status";
import { ownerCall } from "../../owner/call";
import { decide } from "../../owner/decide";
import { answersLike, type Question, type Scope } from "./alike";
import { QuestionCard } from "./QuestionCard";
import { QuestionList } from "./QuestionList";

/** Answers that are not saved yet, by question. They outlast a visit to another page. */
const drafts = signal<Record<string, ReadonlyMap<string, number>>>({});

window.addEventListener("beforeunload", (event) => {
  if (Object.values(drafts.value).some((answers) => answers.size > 0)) event.preventDefault();
});

export function QuestionsPage(): JSX.Element {
  return (
    <Page title="Questions" lead="Where tieout is not sure which cell a figure comes from, it asks." wide>
      <Loaded query={useQuery("questions", {})}>
        {({ questions }) =>
          questions.length > 0 ? (
            <Workbench all={questions} />
          ) : (
            <Empty icon={CheckCheck} title="No question is open" actions={<NextStep />}>
              Every figure is linked, calculated, or has no source in the workbooks.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function NextStep(): JSX.Element | null {
  const overview = useQuery("overview", {});
  if (overview.awaited) return null;
  const unaccepted = overview.data?.unaccepted ?? 0;
  return (
    <>
      {unaccepted > 0 && (
        <Link kind="primary" to={{ page: "figures", query: { standing: "unaccepted" } }}>
          Look at {count(unaccepted, "calculation")}
        </Link>
      )}
      <Link kind={unaccepted > 0 ? "plain" : "primary"} to={{ page: "changes" }}>
        Check the sources
      </Link>
    </>
  );
}

const fileOf = (question: Question): string | undefined => question.examples[0]?.file;

function Workbench({ all }: { all: Question[] }): JSX.Element {
  const { project, query } = route.value;
  const { file = "", chapter = "" } = query;
  const inFile = useMemo(() => all.filter((question) => !file || fileOf(question) === file), [all, file]);
  const listed = useMemo(
    () => inFile.filter((question) => !chapter || question.chapter === chapter),
    [inFile, chapter],
  );
  const [currentId, setCurrentId] = useState(query.question);
  const [scope, setScope] = useState<Scope>("figure");
  const at = Math.max(
    listed.findIndex(({ id }) => id === currentId),
    0,
  );
  const current = listed[at];
  // Or a question that a save puts first would take the place of the one that is being answered.
  useLayoutEffect(() => setCurrentId((id) => current?.id ?? id), [current?.id]);
  const draft = drafts.value[project];
  // A question's id covers its options, so an answer to one that has changed is dropped here.
  const answers = useMemo(
    () => new Map(all.flatMap(({ id }) => (draft?.has(id) ? [[id, draft.get(id) ?? 0]] : []))),
    [all, draft],
  );
  const saving = useAction();

  const setAnswers = (next: Iterable<[string, number]>): void => {
    drafts.value = { ...drafts.value, [project]: new Map(next) };
  };
  const moveTo = (question: Question | undefined): void => {
    if (question) setCurrentId(question.id);
    setScope("figure");
  };
  const answer = (option: number): void => {
    if (!current || option > current.options.length) return;
    // An answer that was given by hand is not overwritten by a neighbour's.
    const next = new Map([...answersLike(listed, current, option, scope), ...answers, [current.id, option]]);
    setAnswers(next);
    moveTo([...listed.slice(at), ...listed.slice(0, at)].find(({ id }) => !next.has(id)));
  };
  const save = (): Promise<void> =>
    saving.run(async () => {
      const choices = [...answers].map(([question, option]) => ({ question, option }));
      await decide(await ownerCall("answer", { answers: choices }), "Save the answers");
      setAnswers([]);
    });
  const widen = (to: Scope): void => setScope(current?.in && scope !== to ? to : "figure");
  // Only the arrows repeat: a digit that is held down would answer questions that nobody has read.
  useShortcuts(["arrowright", "arrowleft"], {
    arrowright: () => moveTo(listed[at + 1]),
    arrowleft: () => moveTo(listed[at - 1]),
    backspace: () => setAnswers([...answers].filter(([id]) => id !== current?.id)),
    c: () => widen("column"),
    t: () => widen("table"),
    s: () => answers.size > 0 && save(),
    ...Object.fromEntries([..."0123456789"].map((digit) => [digit, () => answer(Number(digit))])),
  });

  return (
    <>
      <div class="row ends">
        <Select
          label="Document"
          value={file}
          onChange={(to) => setQuery({ file: to, chapter: "" })}
          choices={choicesOf("All documents", [...all.map(fileOf), file])}
        />
        <Select
          label="Chapter"
          value={chapter}
          onChange={(to) => setQuery({ chapter: to })}
          choices={choicesOf("All chapters", [...inFile.map((question) => question.chapter), chapter])}
        />
        <p class="muted keys">
          <span>
            <kbd>1</kbd>–<kbd>9</kbd> choose
          </span>{" "}
          <span>
            <kbd>0</kbd> none
          </span>{" "}
          <span>
            <kbd>←</kbd>
            <kbd>→</kbd> move
          </span>{" "}
          <span>
            <kbd>C</kbd> column
          </span>{" "}
          <span>
            <kbd>T</kbd> table
          </span>{" "}
          <span>
            <kbd>⌫</kbd> clear
          </span>{" "}
          <span>
            <kbd>S</kbd> save
          </span>
        </p>
      </div>
      {current ? (
        <div class="workbench">
          <QuestionCard
            question={current}
            position={`Question ${number(at + 1)} of ${number(listed.length)}`}
            among={listed}
            chosen={answers.get(current.id)}
            scope={scope}
            onScope={setScope}
            onAnswer={answer}
          />
          <QuestionList questions={listed} at={at} answers={answers} onChoose={moveTo} />
        </div>
      ) : (
        <Empty icon={SearchX} title="No question is open there" />
      )}
      <ActionBar>
        <ErrorNote error={saving.error} />
        <p class="grow" role="status">
          <b>{number(answers.size)}</b> of {count(all.length, "question")} answered. Nothing counts until you save.
        </p>
        <Button disabled={answers.size === 0} onClick={() => setAnswers([])}>
          Clear all
        </Button>
        <Button kind="primary" busy={saving.busy} disabled={answers.size === 0} onClick={save}>
          Save {count(answers.size, "answer")}
        </Button>
      </ActionBar>
    </>
  );
}

import { useEffect, useState } from "preact/hooks";
import { route } from "../app/router";
import { call } from "./client";
import { type Failure, failureOf } from "./failure";
import { refresh, versions, watching } from "./live";
import type { Input, Operation, Output } from "./types";

/** An operation's answer. It has neither data nor error until the first one arrives. */
export interface Query<Data> {
  data?: Data;
  error?: Failure;
  /** True while newer data is on its way. */
  outdated: boolean;
  /** True from when something is asked until its first answer. */
  awaited: boolean;
}

export interface QueryOptions {
  project?: string;
  /** What makes it ask again: a change to documents, links and proposals, or to any stored state. */
  follow?: keyof typeof versions;
}

interface Answer {
  coming: Promise<unknown>;
  /** Set once it has come. */
  data?: unknown;
}

/** Answers of the present version, so that two views, or a view that is gone back to, ask once. */
const answers = new Map<string, Answer>();
const keptAnswers = 60;
let answersAreFor = "";

/** Only the page's project is watched, so nothing is known to be current after leaving it. */
function currentAnswers(): Map<string, Answer> {
  const epoch = `${route.peek().project} ${versions.documents.peek()}`;
  if (epoch !== answersAreFor) answers.clear();
  answersAreFor = epoch;
  return answers;
}

function ask<Name extends Operation>(key: string, name: Name, input: Input<Name>, project: string): Promise<unknown> {
  const known = currentAnswers().get(key);
  if (known) return known.coming;
  const answer: Answer = { coming: watching().then(() => call(name, input, { project })) };
  answer.coming.then(
    (data) => Object.assign(answer, { data }),
    () => answers.delete(key),
  );
  answers.set(key, answer);
  if (answers.size > keptAnswers) answers.delete(answers.keys().next().value ?? "");
  return answer.coming;
}

/** Calls an operation that only reads, and again whenever its answer may have changed. A null input asks nothing. */
export function useQuery<Name extends Operation>(
  name: Name,
  input: Input<Name> | null,
  { project = route.value.project, follow = "documents" }: QueryOptions = {},
): Query<Output<Name>> {
  const question = JSON.stringify([name, project, input]);
  const key = `${versions[follow].value} ${question}`;
  const [got, setGot] = useState<{ question: string; key: string; data?: Output<Name>; error?: Failure }>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for all of them
  useEffect(() => {
    if (input === null) return;
    let wanted = true;
    ask(key, name, input, project).then(
      (data) => wanted && setGot({ question, key, data: data as Output<Name> }),
      (thrown) => wanted && setGot({ question, key, error: failureOf(thrown) }),
    );
    return () => {
      wanted = false;
    };
  }, [key]);
  if (got?.question === question) return { ...got, outdated: got.key !== key, awaited: false };
  // What another view has been told is drawn at once. A moment later, it would move whatever is below it.
  const data = currentAnswers().get(key)?.data as Output<Name> | undefined;
  return { data, outdated: data === undefined, awaited: data === undefined && input !== null };
}

/** Something that the person sets going. */
export interface Action {
  busy: boolean;
  error?: Failure;
  /** Does the work unless some is under way, keeps its failure, and refreshes every view. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Failure }>({ busy: false });
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    if (state.busy) return;
    setState({ busy: true });
    const error = await work().then(() => undefined, failureOf);
    await refresh();
    setState({ busy: false, error: error?.code === "cancelled" ? undefined : error });
  };
  return { ...state, run };
}

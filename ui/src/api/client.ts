import { signal } from "@preact/signals";
import { route } from "../app/router";
import { request } from "./session";
import type { Input, Operation, Output } from "./types";

export interface CallOptions {
  /** A project's id. It is the page's project if left out, and "" is none. */
  project?: string;
  headers?: Record<string, string>;
  /** Keeps the call out of the progress bar. */
  quiet?: boolean;
}

/** What each call that is taking a while is doing, by its name. */
export const progress = signal<ReadonlyMap<string, string>>(new Map());

const patience = 700;

/** Calls an operation, and throws its Failure. One that needs the owner goes through ownerCall. */
export async function call<Name extends Operation>(
  name: Name,
  input: Input<Name>,
  { project = route.peek().project, headers, quiet }: CallOptions = {},
): Promise<Output<Name>> {
  const path = `/api/v1/${name}${project ? `?project=${encodeURIComponent(project)}` : ""}`;
  if (quiet) return request("POST", path, input, headers);
  const id = `${name}-${Math.random().toString(36).slice(2)}`;
  const stop = followProgress(id);
  try {
    return await request("POST", path, input, { ...headers, "Tieout-Call": id });
  } finally {
    stop();
  }
}

/** Polls, since a frame's host can relay a request but not a stream. */
function followProgress(id: string): () => void {
  let running = true;
  const ask = async (): Promise<void> => {
    const told = await request<{ doing: string }>("GET", `/progress?call=${id}`).catch(() => undefined);
    if (!running) return;
    progress.value = new Map(progress.peek()).set(id, told?.doing || "working");
    timer = setTimeout(ask, patience / 2);
  };
  let timer = setTimeout(ask, patience);
  return () => {
    running = false;
    clearTimeout(timer);
    if (progress.peek().has(id)) progress.value = new Map([...progress.peek()].filter(([other]) => other !== id));
  };
}

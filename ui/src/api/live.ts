// Notices that files or stored state have changed. It asks rather than watches:
// that also works on network drives, and through a frame's host.
import { batch, effect, signal } from "@preact/signals";
import { route } from "../app/router";
import { call } from "./client";
import type { Schema } from "./types";

/** Each count goes up when what it covers has changed. */
export const versions = { documents: signal(0), state: signal(0) };

let known: Schema["Stamps"] | undefined;
let project: string | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let baseline: Promise<void> = Promise.resolve();

/** Resolves once any later change is sure to be noticed. */
export function watching(): Promise<void> {
  return baseline;
}

/** Has every view ask again, after the page itself has changed something. */
export function refresh(): Promise<void> {
  return pulse(true);
}

async function pulse(changed: boolean): Promise<void> {
  const asked = project;
  const began = performance.now();
  const stamps = await call("pulse", {}, { project: asked, quiet: true }).catch(() => ({ documents: "", state: "" }));
  if (asked !== project) return;
  batch(() => {
    for (const what of ["documents", "state"] as const) {
      if (changed || (known && known[what] !== stamps[what])) versions[what].value++;
    }
  });
  known = stamps;
  // In a very large folder, looking takes no more than a tenth of the time.
  const wait = document.hidden ? 60_000 : Math.min(Math.max(1500, 10 * (performance.now() - began)), 30_000);
  clearTimeout(timer);
  timer = setTimeout(() => pulse(false), wait);
}

/** Follows the page's project until the returned function is called. */
export function watch(): () => void {
  const lookNow = (): void => void pulse(false);
  document.addEventListener("visibilitychange", lookNow);
  const stop = effect(() => {
    if (route.value.project === project) return;
    [project, known] = [route.value.project, undefined];
    baseline = pulse(false);
  });
  return () => {
    stop();
    clearTimeout(timer);
    project = undefined;
    document.removeEventListener("visibilitychange", lookNow);
  };
}

import { signal } from "@preact/signals";
import { route } from "../../app/router";

/** What the owner wants of the next release. It is shared by the list and the map, and outlasts a visit to the release. */
export interface ReleaseChoices {
  /** Figures not to update. */
  leftOut: ReadonlySet<string>;
  /** Findings whose wording is to be written. */
  taken: ReadonlySet<string>;
  mismatches: boolean;
  /** Undefined leaves it to the project's settings. */
  tracked?: boolean;
}

const none: ReleaseChoices = { leftOut: new Set(), taken: new Set(), mismatches: false };
const byProject = signal<Record<string, ReleaseChoices>>({});

export function releaseChoices(): ReleaseChoices {
  return byProject.value[route.value.project] ?? none;
}

export function choose(change: Partial<ReleaseChoices>): void {
  byProject.value = { ...byProject.value, [route.value.project]: { ...releaseChoices(), ...change } };
}

/** Once a release is published, what was left out of it is due again. */
export function forgetChoices(): void {
  choose({ ...none, tracked: undefined });
}

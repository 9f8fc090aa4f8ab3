import { PackageCheck } from "lucide-preact";
import type { JSX } from "preact";
import { call } from "../../api/client";
import { Failure } from "../../api/failure";
import { useAction, useQuery } from "../../api/query";
import type { Change, Schema } from "../../api/types";
import { go } from "../../app/router";
import { count, number } from "../../app/words";
import { Button } from "../../components/Button";
import { Checkbox, toggled } from "../../components/Fields";
import { ActionBar } from "../../components/Layout";
import { ErrorNote } from "../../components/Status";
import type { Look } from "../../documents/status";
import { choose, releaseChoices } from "./choices";

function isLeftOut(change: Change): boolean {
  return change.action === "update" && releaseChoices().leftOut.has(change.figure);
}

export function chosenOutcome(change: Change): Look | undefined {
  return isLeftOut(change) ? { tone: "grey", words: "Left out" } : undefined;
}

/** The tick that keeps a change in the release. One that will not be written anyway has none. */
export function Include({ change }: { change: Change }): JSX.Element {
  if (change.action !== "update") return <span class="no-tick" />;
  const include = (wanted: boolean): void =>
    choose({ leftOut: toggled(releaseChoices().leftOut, change.figure, !wanted) });
  return (
    <Checkbox
      label={`Include ${change.old} in ${change.file}, ${change.where}`}
      checked={!isLeftOut(change)}
      onChange={include}
    />
  );
}

export function PrepareBar({ reach: { changes, findings } }: { reach: Schema["Reach"] }): JSX.Element {
  const choices = releaseChoices();
  const action = useAction();
  const settings = useQuery("settings", {}).data;
  const leftOut = changes.filter(isLeftOut);
  const updates = changes.filter((change) => change.action === "update").length - leftOut.length;
  const unwritten = changes.length - updates - leftOut.length;
  const take = findings.filter((finding) => choices.taken.has(finding.id)).map((finding) => finding.id);
  const prepare = async (): Promise<void> => {
    const leave_out = leftOut.map((change) => change.figure);
    const { release } = await call("prepare", {
      leave_out,
      take,
      mismatches: choices.mismatches,
      track_changes: choices.tracked,
    });
    if (!release)
      throw new Failure("nothing_to_do", "there is nothing to release", "settle the held figures, or include a change");
    go({ page: "releases", item: release.id });
  };
  return (
    <ActionBar>
      <ErrorNote error={action.error} />
      <p class="grow" role="status">
        <b>{count(updates, "place")}</b> to update
        {choices.mismatches && ", mismatches corrected"}
        {take.length > 0 && `, ${count(take.length, "sentence")} reworded`}
        {leftOut.length > 0 && `, ${number(leftOut.length)} left out`}
        {unwritten > 0 && `, ${number(unwritten)} held or blocked`}
      </p>
      {(choices.mismatches || findings.some(({ kind }) => kind === "mismatch")) && (
        <Checkbox checked={choices.mismatches} onChange={(mismatches) => choose({ mismatches })}>
          Also correct mismatches
        </Checkbox>
      )}
      <Checkbox
        checked={choices.tracked ?? settings?.track_changes ?? false}
        onChange={(tracked) => choose({ tracked })}
      >
        Track changes in Word
      </Checkbox>
      <Button
        kind="primary"
        icon={PackageCheck}
        busy={action.busy}
        disabled={updates + take.length === 0 && !choices.mismatches}
        onClick={() => action.run(prepare)}
      >
        Prepare release
      </Button>
    </ActionBar>
  );
}

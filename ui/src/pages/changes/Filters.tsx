import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Change } from "../../api/types";
import { route, setQuery } from "../../app/router";
import { cellName } from "../../app/words";
import { choicesOf, Select, TextField } from "../../components/Fields";
import { outcomeOf } from "../../documents/status";

/** The changes that pass the filters in the address. */
export function useFiltered(changes: readonly Change[]): readonly Change[] {
  const { file = "", outcome = "", find = "" } = route.value.query;
  return useMemo(() => {
    const words = find.trim().toLowerCase();
    const says = (change: Change): string =>
      [
        change.old,
        change.new,
        change.where,
        change.sentence,
        ...change.cells.flatMap((cell) => [cell.label, cellName(cell)]),
      ].join("\n");
    return changes.filter(
      (change) =>
        (!file || change.file === file) &&
        (!outcome || outcomeOf(change).words === outcome) &&
        (!words || says(change).toLowerCase().includes(words)),
    );
  }, [changes, file, outcome, find]);
}

export function Filters({ changes }: { changes: readonly Change[] }): JSX.Element {
  const { file = "", outcome = "", find = "" } = route.value.query;
  return (
    <div class="row ends">
      <TextField
        label="Find"
        bare
        type="search"
        placeholder="Find a number, words or a cell"
        value={find}
        onChange={(to) => setQuery({ find: to })}
      />
      <Select
        label="Document"
        bare
        value={file}
        onChange={(to) => setQuery({ file: to })}
        choices={choicesOf("All documents", [...changes.map((change) => change.file), file])}
      />
      <Select
        label="Outcome"
        bare
        value={outcome}
        onChange={(to) => setQuery({ outcome: to })}
        choices={choicesOf("Any outcome", [...changes.map((change) => outcomeOf(change).words), outcome])}
      />
    </div>
  );
}

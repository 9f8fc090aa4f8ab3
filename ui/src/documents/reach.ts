import type { Change, Schema } from "../api/types";
import { cellId } from "../app/words";

export type ChangedCell = Schema["RefreshCellChange"];

/** A cell, with every place that it reaches. */
export interface Reach {
  id: string;
  cell: ChangedCell;
  changes: Change[];
}

/** The cells that account for a change: of a calculation's inputs, those that moved. */
function causesOf(change: Change): ChangedCell[] {
  const cells = [...new Map(change.cells.map((cell) => [cellId(cell), cell])).values()];
  const moved = cells.filter((cell) => cell.now !== cell.was);
  return moved.length > 0 ? moved : cells;
}

/** Groups changes by cell, in the order of the sheets. One that is calculated is under each of its causes. */
export function byCell(changes: readonly Change[]): Reach[] {
  const reaches = new Map<string, Reach>();
  for (const change of changes) {
    for (const cell of causesOf(change)) {
      const id = cellId(cell);
      const reach = reaches.get(id) ?? { id, cell, changes: [] };
      reaches.set(id, reach).get(id)?.changes.push(change);
    }
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  const sortKey = ({ file, sheet, cell }: ChangedCell): string =>
    `${file}!${sheet}!${cell.replace(/(\D+)(\d+)/, "$2 $1")}`;
  return [...reaches.values()]
    .map((reach) => ({ reach, key: sortKey(reach.cell) }))
    .sort((a, b) => compare(a.key, b.key))
    .map(({ reach }) => reach);
}

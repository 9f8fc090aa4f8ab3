import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Query, useQuery } from "../api/query";
import type { Cell, Schema } from "../api/types";
import { cellId } from "../app/words";
import { FileName } from "../components/FileName";
import { Scroller } from "../components/Layout";
import { Loaded } from "../components/Status";

/** A cell to point out, with a tag such as an option's number. */
export type MarkedCell = Cell & { tag?: string };

const mostCells = 24;

export function usePieces(cells: readonly Cell[]): Query<Schema["PieceList"]> {
  const asked = cells.slice(0, mostCells).map(({ file, sheet, cell }) => ({ file, sheet, cell }));
  return useQuery("sheet_pieces", asked.length > 0 ? { cells: asked } : null);
}

/** Source cells in their grid: one piece for each sheet that they are on. */
export function CellGrid({ cells }: { cells: readonly MarkedCell[] }): JSX.Element | null {
  const query = usePieces(cells);
  if (cells.length === 0) return null;
  return (
    <Loaded query={query}>
      {({ pieces }) =>
        pieces.map((piece) => <Piece key={`${piece.file}!${piece.sheet}`} piece={piece} marked={cells} />)
      }
    </Loaded>
  );
}

/** Part of a number reads as another number, so one that is scrolled partly out of sight is not shown at all. */
function blankCutNumbers(scroller: HTMLElement): void {
  const { left, right } = scroller.getBoundingClientRect();
  const clearFrom = Math.max(left, scroller.querySelector(".labels")?.getBoundingClientRect().right ?? left);
  const digits = new Range();
  for (const cell of scroller.querySelectorAll(".number:not(.marked)")) {
    digits.selectNodeContents(cell);
    const box = digits.getBoundingClientRect();
    cell.toggleAttribute("data-cut", box.left < clearFrom || box.right > right);
  }
}

function Piece({ piece, marked }: { piece: Schema["FactPiece"]; marked: readonly MarkedCell[] }): JSX.Element {
  const table = useRef<HTMLTableElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new piece has its mark somewhere else
  useLayoutEffect(() => {
    const [mark, scroller] = [table.current?.querySelector<HTMLElement>(".marked"), table.current?.parentElement];
    if (!scroller) return;
    if (mark) scroller.scrollLeft = mark.offsetLeft + mark.offsetWidth + 24 - scroller.clientWidth;
    const update = (): void => blankCutNumbers(scroller);
    const resizing = new ResizeObserver(update);
    resizing.observe(scroller);
    scroller.addEventListener("scroll", update);
    return () => {
      resizing.disconnect();
      scroller.removeEventListener("scroll", update);
    };
  }, [piece]);
  const marksAt = (cell: string): MarkedCell[] => marked.filter((mark) => cellId(mark) === cellId({ ...piece, cell }));
  const gap = (line?: { after_gap?: boolean }): string => (line?.after_gap ? "after-gap" : "");
  // The column that names the rows stays in view when the grid is scrolled to its mark.
  const labels =
    piece.columns[
      piece.columns.findLastIndex((_, i) =>
        piece.rows.every((row) => row.cells.slice(0, i + 1).every((cell) => !cell.number)),
      )
    ];
  const columnClass = (column?: Schema["FactPieceColumn"]): string =>
    `${gap(column)}${column === labels ? " labels" : ""}`;
  const holdsNumbers = piece.columns.map((_, i) => piece.rows.some((row) => row.cells[i]?.number));
  return (
    <figure class="piece">
      <figcaption>
        <FileName file={piece.file} />
        <span>{[...new Set([piece.sheet, piece.title])].filter(Boolean).join(" · ")}</span>
      </figcaption>
      <Scroller label={`Sheet ${piece.sheet} of ${piece.file}`}>
        <table ref={table}>
          <thead>
            <tr>
              <td />
              {piece.columns.map((column) => (
                <th key={column.letter} scope="col" class={columnClass(column)}>
                  {column.letter}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {piece.rows.map((row) => (
              <tr key={row.number} class={gap(row)}>
                <th scope="row">{row.number}</th>
                {row.cells.map((cell, i) => {
                  const column = piece.columns[i];
                  const marks = marksAt(`${column?.letter}${row.number}`);
                  const tag = marks
                    .map((mark) => mark.tag)
                    .filter(Boolean)
                    .join(", ");
                  const classes = [
                    cell.number ? "number" : holdsNumbers[i] && "over-numbers",
                    cell.bold && "bold",
                    marks.length > 0 && "marked",
                    columnClass(column),
                  ];
                  return (
                    <td key={column?.letter} class={classes.filter(Boolean).join(" ")} title={cell.text}>
                      {tag && <kbd>{tag}</kbd>}
                      {cell.text}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </figure>
  );
}

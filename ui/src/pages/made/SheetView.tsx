import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Schema } from "../../api/types";
import { count } from "../../app/words";
import { Segmented } from "../../components/Fields";
import { Scroller } from "../../components/Layout";
import { Underlined, underlineOf } from "./Underlined";
import type { Figure } from "./words";

type Sheet = Schema["PreviewSheet"];

export function SheetView({ sheets, figures }: { sheets: Sheet[]; figures: Figure[] }): JSX.Element | null {
  const [chosen, setChosen] = useState("");
  const sheet = sheets.find(({ name }) => name === chosen) ?? sheets[0];
  if (!sheet) return null;
  const tabs = sheets.map(({ name, hidden }) => [name, hidden ? `${name} (hidden)` : name] as const);
  return (
    <>
      <Segmented label="Sheet" value={sheet.name} onChange={setChosen} choices={tabs} />
      {sheet.rows.length === 0 ? (
        <p class="muted">This sheet is empty.</p>
      ) : (
        <div class="piece">
          <Scroller label={`Sheet ${sheet.name}`}>
            <SheetTable sheet={sheet} figures={figures} />
          </Scroller>
        </div>
      )}
      {sheet.cells_left_out > 0 && (
        <small>{count(sheet.cells_left_out, "cell is", "cells are")} beyond this corner.</small>
      )}
    </>
  );
}

export function SheetTable({ sheet, figures = [] }: { sheet: Sheet; figures?: Figure[] }): JSX.Element {
  const byCell = new Map(figures.map((figure) => [figure.where, figure]));
  return (
    <table>
      <thead>
        <tr>
          <td />
          {sheet.columns.map((letter) => (
            <th key={letter} scope="col">
              {letter}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {sheet.rows.map((cells, i) => (
          <tr key={i}>
            <th scope="row">{sheet.first_row + i}</th>
            {cells.map(({ text = "", number, bold }, column) => {
              const figure = byCell.get(`${sheet.name}!${sheet.columns[column]}${sheet.first_row + i}`);
              return (
                <td key={column} class={[number && "number", bold && "bold"].filter(Boolean).join(" ")} title={text}>
                  <Underlined
                    text={text}
                    underlines={figure && [underlineOf(figure, { start: 0, end: text.length })]}
                  />
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

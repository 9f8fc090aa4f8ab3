import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useQuery } from "../api/query";
import { cellId, cellName, count } from "../app/words";
import { Button } from "../components/Button";
import { Form, TextField } from "../components/Fields";
import { FileName } from "../components/FileName";
import { Card } from "../components/Layout";
import { Loaded } from "../components/Status";

const mostShown = 8;

/** Finds a cell by the words of its headings, or takes its address. */
export function CellChooser({ choose }: { choose: (cell: string) => void }): JSX.Element {
  const [typed, setTyped] = useState("");
  const [words, setWords] = useState("");
  const isAddress = /!\$?[a-z]+\$?\d+$/i.test(typed.trim());
  // Each search reads the workbooks, so it waits for a pause in the typing.
  useEffect(() => {
    const timer = setTimeout(() => setWords(typed.trim()), 350);
    return () => clearTimeout(timer);
  }, [typed]);
  const searching = words !== "" && !isAddress;
  const found = useQuery("search_cells", searching ? { words, limit: mostShown } : null);
  return (
    <>
      <Form class="row ends" onSubmit={() => isAddress && choose(typed.trim())}>
        <TextField
          label="Its headings, or its address"
          placeholder="Revenue Q3 2026, or model.xlsx!P&L!D6"
          value={typed}
          onChange={setTyped}
        />
        {isAddress && <Button submit>Link</Button>}
      </Form>
      {searching && (
        <Loaded query={found}>
          {({ cells, total }) => (
            <>
              <p class="muted" role="status">
                {total === 0 ? "No number has those words in its headings." : `${count(total, "cell")}, best first.`}
              </p>
              {total > 0 && (
                <Card flush>
                  <ul class="rows links">
                    {cells.map((cell) => (
                      <li key={cellId(cell)}>
                        <button type="button" onClick={() => choose(cellId(cell))}>
                          <span>{cell.label}</span>
                          <span class="place grow">
                            <FileName file={cell.file} /> {cellName(cell)}
                          </span>
                          <b>{cell.text}</b>
                        </button>
                      </li>
                    ))}
                  </ul>
                </Card>
              )}
            </>
          )}
        </Loaded>
      )}
    </>
  );
}

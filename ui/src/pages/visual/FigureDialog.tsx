import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { cellId, cellName, number } from "../../app/words";
import { Button } from "../../components/Button";
import { Dialog, DialogButtons, showDialog } from "../../components/Dialog";
import { Form, TextField } from "../../components/Fields";
import { ErrorNote, Loaded } from "../../components/Status";
import { newText, newTextInside } from "./actions";
import type { Editor } from "./editor";

type Choice = { cell: string; format: string };
type Cell = Schema["CellInfo"];

/**
 * Asks for a cell, and puts its figure where typing stopped in the selected text, or else in new text.
 * Text that is nothing but a figure has it replaced, which is how a copied card gets its own.
 */
export async function insertFigure(editor: Editor): Promise<void> {
  const [lone, beside] = editor.selected.peek();
  const replaced = !beside && lone?.figures?.find(({ text }) => text === lone.text)?.text;
  const title = replaced ? `Replace ${replaced}` : "Insert a figure";
  const choice = await showDialog<Choice>((close) => <FigureDialog title={title} close={close} />);
  if (!choice) return;
  const [shape, other] = editor.selected.peek();
  const slot = `{${choice.format}}`;
  if (shape?.text && !other && (shape.text === newText || shape.text === replaced)) {
    editor.edit([{ op: "update", id: shape.id, set: { text: slot } }], { cell: choice.cell });
  } else if (shape?.type === "text" && !other) {
    const text = [...(shape.text ?? "")];
    const index = Math.min(editor.caret?.id === shape.id ? editor.caret.at : Infinity, text.length);
    const space = (character = " "): string => (/[\p{L}\p{N}%]/u.test(character) ? " " : "");
    const set = { text: space(text[index - 1]) + slot + space(text[index]) };
    editor.edit([{ op: "insert", id: shape.id, index, set }], { cell: choice.cell });
  } else {
    const node = newTextInside(editor, { text: slot, size: 40, bold: true, h: 48 });
    editor.edit([{ op: "add", node }], { cell: choice.cell });
    editor.select([node.id]);
  }
  editor.caret = undefined;
  editor.said.value = "Inserted the figure";
  editor.focus();
}

/** Follows a value once it has stopped changing. Each search reads the workbooks. */
function useRested(value: string): string {
  const [rested, setRested] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setRested(value), 250);
    return () => clearTimeout(timer);
  }, [value]);
  return rested;
}

function FigureDialog({ title, close }: { title: string; close: (choice?: Choice) => void }): JSX.Element {
  const [words, setWords] = useState("");
  const [cell, setCell] = useState<Cell>();
  const rested = useRested(words);
  const found = useQuery("search_cells", { words: rested, limit: 30 });
  // Enter takes the best cell for the words as they now are, which may not have been found yet.
  const [entered, setEntered] = useState<string>();
  const best = entered === words && rested === words ? found.data?.cells[0] : undefined;
  useEffect(() => {
    if (!best) return;
    setCell(best);
    setEntered(undefined);
  }, [best]);
  return (
    <Dialog title={title} onClose={close}>
      {cell ? (
        <Formats cell={cell} back={() => setCell(undefined)} close={close} />
      ) : (
        <>
          <Form onSubmit={() => words.trim() && setEntered(words)}>
            <TextField
              label="Find a cell by its headings"
              type="search"
              placeholder="revenue Q3"
              autofocus
              value={words}
              onChange={setWords}
            />
          </Form>
          <Loaded query={found}>
            {({ cells, total }) => (
              <>
                <ul class="rows links visual-cells">
                  {cells.map((each) => (
                    <li key={cellId(each)}>
                      <button type="button" onClick={() => setCell(each)}>
                        <CellLine cell={each} />
                      </button>
                    </li>
                  ))}
                </ul>
                {total === 0 && <p class="muted">No number in the project’s workbooks has such headings.</p>}
                {total > cells.length && <small>These are the best of {number(total)}. More words narrow it.</small>}
              </>
            )}
          </Loaded>
        </>
      )}
    </Dialog>
  );
}

function CellLine({ cell }: { cell: Cell }): JSX.Element {
  return (
    <>
      <span class="grow">
        {cell.label}
        <small>
          {cell.file} · {cellName(cell)}
        </small>
      </span>
      <b>{cell.text}</b>
    </>
  );
}

function Formats({
  cell,
  back,
  close,
}: {
  cell: Cell;
  back: () => void;
  close: (choice: Choice) => void;
}): JSX.Element {
  const [own, setOwn] = useState("");
  const [picked, setPicked] = useState<string>();
  const rested = useRested(own.trim());
  const offered = useQuery("figure_formats", { cell: cellId(cell) });
  const typed = useQuery("figure_formats", rested ? { cell: cellId(cell), format: rested } : null);
  const [mine] = (rested === own.trim() && typed.data?.formats) || [];
  const formats = offered.data?.formats ?? [];
  const chosen = own.trim() ? mine : (formats.find(({ format }) => format === picked) ?? formats[0]);
  const pick = (format: string): void => {
    setPicked(format);
    setOwn("");
  };
  return (
    <Form onSubmit={() => chosen && close({ cell: cellId(cell), format: chosen.format })}>
      <p class="row visual-chosen">
        <CellLine cell={cell} />
      </p>
      <Loaded query={offered}>
        {() => (
          <fieldset class="segmented" aria-label="How to write it">
            {formats.map((each, i) => (
              <button
                key={each.format}
                ref={i === 0 ? focusOnce : undefined}
                type="button"
                aria-pressed={each === chosen}
                onClick={() => pick(each.format)}
              >
                {each.text}
              </button>
            ))}
          </fieldset>
        )}
      </Loaded>
      <TextField
        label="Or a format of your own"
        placeholder="$#,##0.0M"
        help={mine && `It reads ${mine.text}`}
        value={own}
        onChange={setOwn}
      />
      <ErrorNote error={own.trim() ? typed.error : undefined} />
      <DialogButtons>
        <Button onClick={back}>Another cell</Button>
        <Button kind="primary" submit disabled={!chosen}>
          Insert
        </Button>
      </DialogButtons>
    </Form>
  );
}

/** The cell's button has gone, and the focus with it, unless the person has already moved on. */
function focusOnce(element: HTMLButtonElement | null): void {
  if (!element?.form?.contains(document.activeElement)) element?.focus();
}

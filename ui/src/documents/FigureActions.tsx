import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../api/query";
import type { Figure } from "../api/types";
import { cellId } from "../app/words";
import { Button, Link } from "../components/Button";
import { Form, TextField } from "../components/Fields";
import { ErrorNote } from "../components/Status";
import { ownerCall } from "../owner/call";
import { decide } from "../owner/decide";

/** What the owner can rule on figures, in the order offered. */
export const rulings: Record<string, string> = {
  accept: "Accept the calculation",
  update: "Update it from the cell",
  keep: "Keep it as it is",
  unlink: "Unlink",
  ignore: "Ignore",
  reset: "Let tieout link it again",
};

export function rulingsFor(figure: Figure): string[] {
  if (figure.ruling) return ["reset"];
  return [...(figure.actions ?? []), ...(figure.standing ? ["unlink"] : []), "ignore"];
}

export async function rule(action: string, figures: readonly Figure[]): Promise<void> {
  await decide(await ownerCall("rule", { action, ids: figures.map((figure) => figure.id) }));
}

export function FigureActions({ figure, question }: { figure: Figure; question?: string }): JSX.Element {
  const action = useAction();
  const [cell, setCell] = useState<string>();
  const tie = (): Promise<void> =>
    action.run(async () => {
      await decide(await ownerCall("tie", { links: [{ figure: figure.id, cell: cell ?? "" }] }));
      setCell(undefined);
    });
  return (
    <div class="stack">
      <div class="row">
        {question && (
          <Link kind="primary" to={{ page: "questions", query: { question } }}>
            Answer the question
          </Link>
        )}
        {rulingsFor(figure).map((ruling) => (
          <Button
            key={ruling}
            kind={ruling === "accept" ? "primary" : "plain"}
            disabled={action.busy}
            onClick={() => action.run(() => rule(ruling, [figure]))}
          >
            {rulings[ruling]}
          </Button>
        ))}
        <Button onClick={() => setCell(cell === undefined ? (figure.source ? cellId(figure.source) : "") : undefined)}>
          Choose its cell
        </Button>
      </div>
      {cell !== undefined && (
        <Form class="row ends" onSubmit={tie}>
          <TextField label="Cell" placeholder="model.xlsx!P&L!D6" value={cell} onChange={setCell} />
          <Button submit busy={action.busy} disabled={!cell}>
            Link
          </Button>
        </Form>
      )}
      <ErrorNote error={action.error} />
    </div>
  );
}

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../api/query";
import type { Figure } from "../api/types";
import { route } from "../app/router";
import { Button, Link } from "../components/Button";
import { ErrorNote } from "../components/Status";
import { ownerCall } from "../owner/call";
import { decide } from "../owner/decide";
import { CellChooser } from "./CellChooser";
import { standingOf } from "./status";

/** What the owner can rule on figures, in the order offered. */
const rulings: Record<string, string> = {
  accept: "Accept the calculation",
  update: "Update it from the cell",
  keep: "Keep it as it is",
  unlink: "Unlink",
  ignore: "Ignore",
  reset: "Let tieout link it again",
};

function rulingsFor(figure: Figure): string[] {
  if (figure.ruling) return ["reset"];
  return [...(figure.actions ?? []), ...(figure.standing ? ["unlink"] : []), "ignore"];
}

export async function rule(action: string, figures: readonly Figure[]): Promise<void> {
  await decide(await ownerCall("rule", { action, ids: figures.map((figure) => figure.id) }));
}

export function FigureActions({ figure, question }: { figure: Figure; question?: string }): JSX.Element {
  const action = useAction();
  const [choosing, setChoosing] = useState(false);
  const tie = (cell: string): Promise<void> =>
    action.run(async () => {
      await decide(await ownerCall("tie", { links: [{ figure: figure.id, cell }] }));
      setChoosing(false);
    });
  return (
    <div class="stack">
      <div class="row">
        {question && (
          <Link kind="primary" to={{ page: "questions", query: { question } }}>
            Answer the question
          </Link>
        )}
        {standingOf(figure) === "stale" && !["changes", "map"].includes(route.value.page) && (
          <Link kind="primary" to={{ page: "changes" }}>
            Update it in Changes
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
        <Button onClick={() => setChoosing(!choosing)}>Choose its cell</Button>
      </div>
      {choosing && <CellChooser choose={tie} />}
      <ErrorNote error={action.error} />
    </div>
  );
}

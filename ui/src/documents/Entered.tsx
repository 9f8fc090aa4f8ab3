import type { JSX } from "preact";
import type { Schema } from "../api/types";
import { cellName, sentence } from "../app/words";
import { Notice } from "../components/Layout";

/** Says which of the numbers behind a figure an agent put into the workbook, and on what evidence. */
export function Entered({ entries }: { entries: Schema["FactEntry"][] }): JSX.Element {
  return (
    <>
      {entries.map((entry) => (
        <Notice key={cellName(entry)} tone={entry.status === "not_verified" ? "amber" : "blue"}>
          <p>
            An agent entered <b>{entry.text}</b> in {cellName(entry)}. {verdictOn(entry)}
          </p>
          {entry.excerpt && (
            <p class="muted">
              {entry.source}: “{entry.excerpt}”
            </p>
          )}
        </Notice>
      ))}
    </>
  );
}

function verdictOn(entry: Schema["FactEntry"]): string {
  if (entry.status === "not_verified") return sentence(`it is not verified: ${entry.reason}`);
  return entry.formula ? `Its calculation is verified: ${entry.formula}.` : "What the agent read supports it.";
}

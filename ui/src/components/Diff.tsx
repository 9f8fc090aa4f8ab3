import type { JSX } from "preact";
import { Paged } from "./Paged";

const kinds: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

/** A unified diff. */
export function Diff({ text }: { text: string }): JSX.Element {
  return (
    <Paged items={text.replace(/\n$/, "").split("\n")} step={400}>
      {(lines) => (
        <pre class="diff">
          {lines.map((line, i) => (
            <span key={i} class={kinds[line.charAt(0)]}>{`${line}\n`}</span>
          ))}
        </pre>
      )}
    </Paged>
  );
}

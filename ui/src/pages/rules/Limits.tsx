import type { JSX } from "preact";
import { sentence } from "../../app/words";
import { Notice } from "../../components/Layout";

/** The limits that the tripwire has reached in this project. */
export function Limits({ limits }: { limits: string[] }): JSX.Element | null {
  if (limits.length === 0) return null;
  return (
    <Notice tone="amber" title="Not everything is covered">
      {limits.map((limit) => (
        <p key={limit}>{sentence(limit)}</p>
      ))}
    </Notice>
  );
}

import type { JSX } from "preact";
import type { Schema } from "../../api/types";
import type { Destination } from "../../app/router";
import { number } from "../../app/words";
import { Link } from "../../components/Button";
import type { Tone } from "../../components/Layout";

type Tally = Schema["Tally"];

const figures = (standing: string): Destination => ({ page: "figures", query: { standing } });

const parts: { key: keyof Tally; tone: Tone; words: string; to: Destination }[] = [
  { key: "in_step", tone: "green", words: "Agree with their cell", to: figures("linked,calculated,unaccepted") },
  { key: "stale", tone: "blue", words: "Out of date", to: { page: "changes" } },
  { key: "wrong", tone: "red", words: "Wrong or held", to: figures("blocked,mismatch,held,kept") },
  { key: "asked", tone: "purple", words: "In question", to: { page: "questions" } },
  { key: "unlinked", tone: "grey", words: "No source", to: figures("unsourced,ignored") },
];

export function Tiles({ tally }: { tally: Tally }): JSX.Element {
  return (
    <ul class="tiles" aria-label={`${number(tally.figures)} figures`}>
      {parts.map(({ key, tone, words, to }) => (
        <li key={key} class={tally[key] > 0 ? tone : "grey"}>
          <Link to={to}>
            <b>{number(tally[key])}</b> <span>{words}</span>
          </Link>
        </li>
      ))}
    </ul>
  );
}

export function TallyBar({ tally }: { tally: Tally }): JSX.Element {
  const present = parts.filter(({ key }) => tally[key] > 0);
  const label = present.map(({ key, words }) => `${words}: ${number(tally[key])}`).join(", ") || "No figures";
  return (
    <span class="tally-bar" role="img" aria-label={label} title={label}>
      {present.map(({ key, tone }) => (
        <span key={key} class={tone} style={{ flexGrow: tally[key] }} />
      ))}
    </span>
  );
}

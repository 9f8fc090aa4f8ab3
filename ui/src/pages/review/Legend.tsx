import type { JSX } from "preact";
import { number } from "../../app/words";
import { classOf, looks, type Mark, Sign } from "./marks";

interface LegendProps {
  marks: readonly Mark[];
  /** The one status that next and previous go through, or "" for all. */
  only: string;
  onChange: (only: string) => void;
}

export function Legend({ marks, only, onChange }: LegendProps): JSX.Element {
  const byStatus = Map.groupBy(marks, (mark) => mark.status);
  return (
    <fieldset class="review-legend" aria-label="Legend. Choose a status to go through only its marks">
      {Object.entries(looks)
        .filter(([status]) => byStatus.has(status))
        .map(([status, look]) => (
          <button
            key={status}
            type="button"
            aria-pressed={status === only}
            title={status === only ? "Go through all marks" : "Go through only these"}
            onClick={() => onChange(status === only ? "" : status)}
          >
            <span class={classOf(look)}>
              {number(byStatus.get(status)?.length ?? 0)}
              <Sign look={look} />
            </span>{" "}
            {look.words}
          </button>
        ))}
    </fieldset>
  );
}

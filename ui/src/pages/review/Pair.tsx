import { EyeOff } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { count } from "../../app/words";
import { Badge } from "../../components/Layout";

interface PairProps {
  /** Such as "Slide 3". Text that only runs on has none. */
  title?: string;
  hidden?: boolean;
  /** Says that text runs off its foot. */
  overflows?: boolean;
  changes: number;
  children: ComponentChildren;
}

/** One page, slide or stretch of text: alone, or now beside after. */
export function Pair({ title, hidden, overflows, changes, children }: PairProps): JSX.Element {
  return (
    <div class={title ? "review-pair titled" : "review-pair"}>
      {title && (
        <div class="row review-pair-head">
          <h2>{title}</h2>
          {hidden && (
            <span class="review-hidden">
              <EyeOff size={14} aria-hidden="true" /> Hidden in the show
            </span>
          )}
          {changes > 0 && <Badge tone="blue">{count(changes, "change")}</Badge>}
          {overflows && <Badge tone="red">Runs off the slide, below the dashed line</Badge>}
        </div>
      )}
      <div class="review-sides">{children}</div>
    </div>
  );
}

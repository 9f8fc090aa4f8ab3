import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { number } from "../app/words";

interface PagedProps<Item> {
  items: readonly Item[];
  step?: number;
  /** Shows more only when asked, for a list that has something after it. */
  manual?: boolean;
  children: (shown: readonly Item[]) => ComponentChildren;
}

/** Draws the start of a long list, and more of it as its end comes into view. */
export function Paged<Item>({ items, step = 60, manual, children }: PagedProps<Item>): JSX.Element {
  const [limit, setLimit] = useState(step);
  const more = useRef<HTMLButtonElement>(null);
  const left = items.length - limit;
  useEffect(() => {
    if (manual || left <= 0 || !more.current) return;
    const observer = new IntersectionObserver(([seen]) => seen?.isIntersecting && setLimit(limit + step));
    observer.observe(more.current);
    return () => observer.disconnect();
  }, [limit, left, step, manual]);
  return (
    <>
      {children(items.slice(0, limit))}
      {left > 0 && (
        <button ref={more} type="button" class="more" onClick={() => setLimit(limit + Math.max(step, 50))}>
          Show more ({number(left)} left)
        </button>
      )}
    </>
  );
}

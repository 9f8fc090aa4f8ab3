import { useMemo } from "preact/hooks";
import type { Failure } from "../../api/failure";
import { useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { type Drawn, drawnOf } from "./PagesView";
import type { Version } from "./version";

interface Drawing {
  drawn?: Drawn;
  error?: Failure;
}

/** Asks for a version's pages, if wanted. Pages of other bytes than the version's are never given. */
function useDrawing(input: Schema["ReviewInput"], version: Version | undefined, wanted: boolean): Drawing {
  const query = useQuery("review_pages", version && wanted ? { ...input, after: version.time === "after" } : null);
  const drawn = useMemo(
    () => (version && query.data?.sha256 === version.sha256 ? drawnOf(version, query.data) : undefined),
    [version, query.data],
  );
  return { drawn, error: query.outdated ? undefined : query.error };
}

interface Drawings {
  /** One for each version that is shown, once all of those are drawn. */
  drawings?: Drawn[];
  error?: Failure;
}

/** Draws the versions that are shown, and then the other, so that the switch between them is quick. */
export function useDrawings(
  input: Schema["ReviewInput"],
  all: { now?: Version; after?: Version },
  shown: readonly Version[],
  wanted: boolean,
): Drawings {
  const now = useDrawing(input, all.now, wanted);
  const afterIsDue = now.drawn !== undefined || shown.some(({ time }) => time === "after");
  const after = useDrawing(input, all.after, wanted && afterIsDue);
  const drawings = useMemo(() => {
    const ready = shown.flatMap(({ time }) => (time === "now" ? now.drawn : after.drawn) ?? []);
    return ready.length === shown.length ? ready : undefined;
  }, [shown, now.drawn, after.drawn]);
  return { drawings, error: shown.map(({ time }) => (time === "now" ? now : after).error).find(Boolean) };
}

import { RefreshCw } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { refresh } from "../api/live";
import type { Query } from "../api/query";
import { plainHint, sentence } from "../app/words";
import { Button } from "./Button";
import { Notice } from "./Layout";

interface ErrorNoteProps {
  error: { message: string; hint: string } | undefined;
  actions?: ComponentChildren;
}

/** Shows a failure, if there is one. */
export function ErrorNote({ error, actions }: ErrorNoteProps): JSX.Element | null {
  if (!error) return null;
  const [first = "", ...details] = error.message.split("\n");
  return (
    <div role="alert">
      <Notice tone="red" title={sentence(first)} actions={actions}>
        {plainHint(error.hint)}
        {details.length > 0 && (
          <details>
            <summary>Details</summary>
            <pre>{details.join("\n")}</pre>
          </details>
        )}
      </Notice>
    </div>
  );
}

export function Loading(): JSX.Element {
  return (
    <div class="skeleton" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

interface LoadedProps<Data> {
  query: Query<Data>;
  /** Queries whose answers take up room too. They are waited for, so that none moves a control from under the pointer. */
  also?: Query<unknown>[];
  children: (data: Data) => ComponentChildren;
}

/** Shows a query's data once it is there, and until then that it is coming, or why it is not. */
export function Loaded<Data>({ query, also = [], children }: LoadedProps<Data>): JSX.Element {
  const shown = useRef(false);
  shown.current = query.data !== undefined && (shown.current || !also.some(({ awaited }) => awaited));
  if (query.error) {
    const retry = (
      <Button icon={RefreshCw} busy={query.outdated} onClick={refresh}>
        Try again
      </Button>
    );
    return <ErrorNote error={query.error} actions={retry} />;
  }
  if (query.data === undefined || !shown.current) return <Loading />;
  return <>{children(query.data)}</>;
}

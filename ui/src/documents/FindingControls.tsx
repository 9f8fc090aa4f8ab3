import type { JSX } from "preact";
import { useAction } from "../api/query";
import type { Finding } from "../api/types";
import { route } from "../app/router";
import { Button, Link } from "../components/Button";
import { ErrorNote } from "../components/Status";
import { ownerCall } from "../owner/call";
import { decide } from "../owner/decide";
import { explain } from "./WhyDialog";

type Remedy = [words: string, page: string];

/** The page on which each kind of finding is put right. A terminal's hint names a command instead. */
const remedies: Record<string, Remedy> = {
  stale: ["Update it", "changes"],
  mismatch: ["Correct it", "changes"],
  newer_source: ["Choose which to use", "questions"],
  not_linked_yet: ["Find links in Overview", "overview"],
  seems_issued: ["Mark it in Overview", "overview"],
  issued_changed: ["Make it live in Overview", "overview"],
  replaced_source_edited: ["See the workbooks", "overview"],
};

/** What can be done about a finding that is open now. */
export function FindingControls({ finding: { id, kind, figure, offer } }: { finding: Finding }): JSX.Element {
  const [words, page] = offer ? ["Take the wording in Changes", "changes"] : (remedies[kind] ?? []);
  const action = useAction();
  const dismiss = async (): Promise<unknown> => decide(await ownerCall("dismiss", { findings: [id] }), "Dismiss it");
  return (
    <>
      {page && page !== route.value.page && (
        <Link kind="plain" to={{ page }}>
          {words}
        </Link>
      )}
      {figure && (
        <Button kind="quiet" onClick={() => explain(figure)}>
          Show the figure
        </Button>
      )}
      <Button kind="quiet" busy={action.busy} onClick={() => action.run(dismiss)}>
        Dismiss
      </Button>
      <ErrorNote error={action.error} />
    </>
  );
}

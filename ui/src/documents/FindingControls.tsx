import type { JSX } from "preact";
import { useAction } from "../api/query";
import type { Finding } from "../api/types";
import { Button } from "../components/Button";
import { ErrorNote } from "../components/Status";
import { ownerCall } from "../owner/call";
import { decide } from "../owner/decide";
import { explain } from "./WhyDialog";

/** What can be done about a finding that is open now. */
export function FindingControls({ finding: { id, figure } }: { finding: Finding }): JSX.Element {
  const action = useAction();
  const dismiss = async (): Promise<unknown> => decide(await ownerCall("dismiss", { findings: [id] }), "Dismiss it");
  return (
    <>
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

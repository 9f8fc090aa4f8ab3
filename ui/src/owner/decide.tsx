import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import { cancelled } from "../api/failure";
import { useAction } from "../api/query";
import type { Proposal } from "../api/types";
import { capital } from "../app/words";
import { Button } from "../components/Button";
import { Dialog, DialogButtons, showDialog } from "../components/Dialog";
import { ErrorNote } from "../components/Status";
import { toast } from "../components/Toast";
import { Acknowledgement, headerOf, ProposalBody, readFirst } from "../documents/Proposal";
import { ownerCall } from "./call";

/** Approves exactly what was shown: tieout refuses if the digest is another. */
export function approve(shown: Proposal, acknowledge: boolean): Promise<Proposal> {
  const { id, digest } = headerOf(shown);
  return ownerCall("approve", { id, digest, acknowledge });
}

export function reject(shown: Proposal): Promise<Proposal> {
  const { id, digest } = headerOf(shown);
  return ownerCall("reject", { id, digest });
}

/**
 * Shows a proposal that the owner has just asked for, and approves it if they agree.
 * If they do not it is withdrawn, or waits in the inbox where that would take their key.
 */
export async function decide(proposal: Proposal, verb = "Approve"): Promise<Proposal> {
  const { id, summary } = headerOf(proposal);
  if (!id) {
    toast("There is nothing new to decide.");
    return proposal;
  }
  const done = await showDialog<Proposal>((close) => <DecisionDialog proposal={proposal} verb={verb} close={close} />);
  if (done) {
    toast(`Done: ${summary}.`);
    return done;
  }
  await call("reject", { id }).catch(() => toast("Nothing was changed. The proposal waits in Needs you."));
  throw cancelled();
}

interface DecisionDialogProps {
  proposal: Proposal;
  verb: string;
  close: (done?: Proposal) => void;
}

function DecisionDialog({ proposal, verb, close }: DecisionDialogProps): JSX.Element {
  const action = useAction();
  const [read, setRead] = useState(false);
  return (
    <Dialog title={capital(headerOf(proposal).summary)} wide busy={action.busy} onClose={close}>
      <ProposalBody proposal={proposal} />
      <ErrorNote error={action.error} />
      <DialogButtons>
        <Acknowledgement proposal={proposal} checked={read} onChange={setRead} />
        <Button disabled={action.busy} onClick={() => close()}>
          Cancel
        </Button>
        <Button
          kind="primary"
          busy={action.busy}
          disabled={readFirst(proposal) > 0 && !read}
          onClick={() => action.run(async () => close(await approve(proposal, read)))}
        >
          {verb}
        </Button>
      </DialogButtons>
    </Dialog>
  );
}

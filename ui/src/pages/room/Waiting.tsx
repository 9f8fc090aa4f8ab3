import { Check } from "lucide-preact";
import type { JSX } from "preact";
import { useAction } from "../../api/query";
import type { Schema } from "../../api/types";
import { capital, when } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { Badge, Card } from "../../components/Layout";
import { ErrorNote } from "../../components/Status";
import { toast } from "../../components/Toast";
import { ownerCall } from "../../owner/call";
import { editMemory } from "./MemoryDialog";

type Proposal = Schema["RoomProposal"];

export function Waiting({ proposals }: { proposals: Proposal[] }): JSX.Element | null {
  if (proposals.length === 0) return null;
  return (
    <div class="room-waiting">
      <Card title="Waiting for you" flush actions={<span class="muted">The agent is not given these yet</span>}>
        <ul class="rows">
          {proposals.map((proposal) => (
            <li key={proposal.id} class="row">
              {proposal.memory?.action === "add" ? (
                <NewMemory proposal={proposal} memory={proposal.memory} />
              ) : (
                <Other proposal={proposal} />
              )}
            </li>
          ))}
        </ul>
      </Card>
    </div>
  );
}

/** All that a new memory's proposal says is in its row, so it can be decided there. */
function NewMemory({ proposal, memory }: { proposal: Proposal; memory: Schema["RoomMemoryChange"] }): JSX.Element {
  const action = useAction();
  const decide = (verdict: "approve" | "reject", done: string): Promise<void> =>
    action.run(async () => {
      await ownerCall(verdict, { id: proposal.id, digest: proposal.digest });
      toast(done);
    });
  return (
    <>
      <div class="grow stack tight">
        <p>
          <Badge tone="blue">{capital(memory.kind)}</Badge> {memory.text}
        </p>
        <small>
          From: {memory.origin} · proposed by {proposal.by}, {when(proposal.created)}
        </small>
      </div>
      <div class="row">
        <Button kind="quiet" disabled={action.busy} onClick={() => editMemory({ ...memory, id: proposal.id })}>
          Edit first
        </Button>
        <Button disabled={action.busy} onClick={() => decide("reject", "Rejected.")}>
          Reject
        </Button>
        <Button
          kind="primary"
          icon={Check}
          busy={action.busy}
          onClick={() => decide("approve", "The agent will be given this from its next turn.")}
        >
          Approve
        </Button>
      </div>
      <ErrorNote error={action.error} />
    </>
  );
}

function Other({ proposal }: { proposal: Proposal }): JSX.Element {
  return (
    <>
      <div class="grow stack tight">
        <p>
          <Badge tone="purple">{capital(proposal.kind)}</Badge> {capital(proposal.summary)}
        </p>
        <small>
          Proposed by {proposal.by}, {when(proposal.created)}
        </small>
      </div>
      <Link kind="plain" to={{ page: "releases", item: proposal.id }}>
        Read and decide
      </Link>
    </>
  );
}

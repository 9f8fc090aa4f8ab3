import { ChevronRight, Stamp } from "lucide-preact";
import type { JSX } from "preact";
import { useAction, useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { capital, sentence, when } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { Badge, Card, Empty, Notice } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { ErrorNote, Loaded } from "../../components/Status";
import { ownerCall } from "../../owner/call";
import { decide } from "../../owner/decide";

/** Says who decided, and how sure tieout is of that. */
export function decider({ name, channel, assurance }: Schema["ApprovalDecider"]): string {
  const how: Record<string, string> = { signed: "signed with the owner’s key", relayed: `relayed from ${channel}` };
  return `${name}, ${how[assurance] ?? "at this machine, not signed"}`;
}

export function Decisions(): JSX.Element {
  return (
    <Loaded query={useQuery("log", {})}>
      {({ decisions, faults }) => (
        <>
          {faults.length > 0 && <Faults faults={faults} />}
          {decisions.length === 0 ? (
            <Empty icon={Stamp} title="Nothing has been decided yet" />
          ) : (
            <Card flush>
              <Paged items={decisions.toReversed()}>
                {(shown) => (
                  <ul class="rows links">
                    {shown.map(({ sequence, proposal, verdict, summary, at, by, doubt }) => (
                      <li key={sequence}>
                        <Link to={{ page: "releases", item: proposal }}>
                          <span class="row-label">
                            <Badge tone={doubt ? "red" : verdict === "approve" ? "green" : "grey"}>
                              {doubt ? "In doubt" : verdict === "approve" ? "Approved" : "Rejected"}
                            </Badge>
                          </span>
                          <span class="grow">
                            <b>{capital(summary)}</b>
                            <small>
                              {[`No. ${sequence}`, when(at), decider(by), doubt && `it ${doubt}`]
                                .filter(Boolean)
                                .join(" · ")}
                            </small>
                          </span>
                          <ChevronRight size={18} aria-hidden="true" />
                        </Link>
                      </li>
                    ))}
                  </ul>
                )}
              </Paged>
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}

function Faults({ faults }: { faults: Schema["ApprovalFault"][] }): JSX.Element {
  const action = useAction();
  const review = async (): Promise<unknown> =>
    decide(await ownerCall("review_history", {}), "Accept the history as it is");
  const button = (
    <Button busy={action.busy} onClick={() => action.run(review)}>
      Review
    </Button>
  );
  return (
    <>
      <Notice
        tone="red"
        title="The history is not as tieout wrote it. No release can be approved until you review that."
        actions={button}
      >
        <ul class="bullets">
          {faults.map((fault) => (
            <li key={fault.id}>{sentence(fault.message)}</li>
          ))}
        </ul>
      </Notice>
      <ErrorNote error={action.error} />
    </>
  );
}

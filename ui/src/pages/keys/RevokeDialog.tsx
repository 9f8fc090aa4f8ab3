import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { showDialog } from "../../components/Dialog";
import { Checkbox } from "../../components/Fields";
import { Notice } from "../../components/Layout";
import { toast } from "../../components/Toast";
import { ownerCall } from "../../owner/call";
import { type Close, KeyForm } from "./KeyForm";

/** Revokes a key or a delegation. what names it in a sentence. */
export async function revoke(id: string, what: string): Promise<void> {
  if (await showDialog((close) => <RevokeDialog id={id} what={what} close={close} />)) {
    toast("Revoked. Export your public keys again for those who check your records.");
  }
}

function RevokeDialog({ id, what, close }: { id: string; what: string; close: Close }): JSX.Element {
  const [stolen, setStolen] = useState(false);
  return (
    <KeyForm
      title={`Revoke ${what}`}
      verb="Revoke for good"
      grave
      ready
      change={() => ownerCall("owner_revoke", { id, stolen }, { project: "", passOver: id })}
      close={close}
    >
      <p>Nothing more can be decided with it. This cannot be undone.</p>
      <Checkbox checked={stolen} onChange={setStolen}>
        Someone else may have used it
      </Checkbox>
      {stolen ? (
        <Notice tone="amber" title="Every decision made with it will be disowned.">
          Their projects release nothing until you have reviewed the history. Delegations that it signed end too. Keys
          that it added stay, so look through them.
        </Notice>
      ) : (
        <Notice tone="grey" title="The decisions made with it will stand.">
          They cannot be disowned later.
        </Notice>
      )}
    </KeyForm>
  );
}

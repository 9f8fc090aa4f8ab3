import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { call } from "../../api/client";
import type { Input, Schema } from "../../api/types";
import { showDialog } from "../../components/Dialog";
import { TextField } from "../../components/Fields";
import { toast } from "../../components/Toast";
import { ownerCall } from "../../owner/call";
import { createPasskey, signWithPasskey } from "../../owner/passkey";
import { showNewFingerprint } from "./Fingerprint";
import { type Close, KeyForm } from "./KeyForm";

export async function addPasskey(keys: Schema["KeyInfo"][]): Promise<void> {
  const first = keys.length === 0;
  const changed = await showDialog<Schema["Keys"]>((close) => <PasskeyDialog first={first} close={close} />);
  if (!changed) return;
  if (first) return showNewFingerprint(changed.fingerprint);
  toast("The passkey was added.");
}

function PasskeyDialog({ first, close }: { first: boolean; close: Close }): JSX.Element {
  const [name, setName] = useState("");
  // Kept, so that trying again leaves no second passkey on the device.
  const made = useRef<Input<"owner_add_passkey">>(undefined);
  const add = async (): Promise<Schema["Keys"]> => {
    // The page's list may still lack a revocation that was made a moment ago.
    made.current ??= await createPasskey(name.trim(), (await call("owner_show", {}, { project: "" })).keys);
    const passkey = { ...made.current, name };
    if (!first) return ownerCall("owner_add_passkey", passkey, { project: "" });
    return signWithPasskey(passkey.credential, (headers) =>
      call("owner_add_passkey", passkey, { project: "", headers }),
    );
  };
  return (
    <KeyForm
      title={first ? "Set up a passkey" : "Add a passkey"}
      verb="Create the passkey"
      ready={name.trim() !== ""}
      change={add}
      close={close}
    >
      <p>
        {first
          ? "Your device will ask twice: to create the passkey, and to sign it in as your first key. From then on every decision needs it."
          : "Your device will create the passkey. You then confirm it with a key that you have already."}
      </p>
      <TextField
        label="Name"
        placeholder="Work laptop"
        help="Those who read your records can see this name."
        autofocus
        value={name}
        onChange={setName}
      />
    </KeyForm>
  );
}

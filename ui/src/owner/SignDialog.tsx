import { ScanFace } from "lucide-preact";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import { cancelled, Failure, failureOf } from "../api/failure";
import type { Schema } from "../api/types";
import { Button } from "../components/Button";
import { Dialog, DialogButtons, showDialog } from "../components/Dialog";
import { Form, TextField } from "../components/Fields";
import { Notice } from "../components/Layout";
import { ErrorNote } from "../components/Status";
import { type Proof, passkeyObstacle, signWithPasskey } from "./passkey";
import "./owner.css";

type Attempt<Result> = (proof: Proof) => Promise<Result>;
type Outcome<Result> = { result: Result } | { failure: Failure };

export function passphraseProof(passphrase: string): Proof {
  return { "Tieout-Passphrase": encodeURIComponent(passphrase) };
}

/** Asks for one of the owner's keys, other than passOver, until an attempt gets past it. */
export async function withKey<Result>(title: string, attempt: Attempt<Result>, passOver?: string): Promise<Result> {
  const { keys } = await call("owner_show", {}, { project: "" });
  if (keys.length === 0) {
    throw new Failure(
      "no_key",
      "there is no owner's key yet, so nothing here can show that you are the owner",
      "open tieout itself, and decide there or set up a key in its settings",
    );
  }
  const usable = keys.filter((key) => !key.revoked && key.id !== passOver);
  const outcome = await showDialog<Outcome<Result>>((close) => (
    <SignDialog title={title} keys={usable} attempt={attempt} close={close} />
  ));
  if (!outcome) throw cancelled();
  if ("failure" in outcome) throw outcome.failure;
  return outcome.result;
}

/** The failures that are about the key, so that another try may get past them. */
const aboutTheKey = new Set(["wrong_passphrase", "wrong_key", "passkey_refused", "passkey_expired", "bad_passkey"]);

interface SignDialogProps<Result> {
  title: string;
  keys: Schema["KeyInfo"][];
  attempt: Attempt<Result>;
  close: (outcome?: Outcome<Result>) => void;
}

function SignDialog<Result>({ title, keys, attempt, close }: SignDialogProps<Result>): JSX.Element {
  const [passphrase, setPassphrase] = useState("");
  /** The id of the passkey that is signing, or "passphrase". */
  const [using, setUsing] = useState("");
  const [wrong, setWrong] = useState<Failure>();
  const asking = useRef(new AbortController());
  const sign = async (key: string, work: () => Promise<Result>): Promise<void> => {
    if (using) return;
    setUsing(key);
    setWrong(undefined);
    try {
      close({ result: await work() });
    } catch (thrown) {
      const failure = failureOf(thrown);
      if (!aboutTheKey.has(failure.code)) return close({ failure });
      asking.current = new AbortController();
      setWrong(failure);
      setPassphrase("");
      setUsing("");
    }
  };
  const submit = (): void => {
    if (passphrase) void sign("passphrase", () => attempt(passphraseProof(passphrase)));
  };
  // A call that is under way may already be writing files, so only the browser's question is withdrawn.
  const cancel = (): void => (using ? asking.current.abort() : close());

  const obstacle = keys.some((key) => key.passkey) ? passkeyObstacle() : "";
  const passkeys = obstacle ? [] : keys.filter((key) => key.passkey);
  const takesPassphrase = keys.some((key) => key.here);
  return (
    <Dialog title={title} busy={using === "passphrase"} onClose={cancel}>
      <Form onSubmit={submit}>
        {obstacle && <Notice tone={takesPassphrase ? "grey" : "amber"}>{obstacle}</Notice>}
        {!takesPassphrase && !keys.some((key) => key.passkey) && (
          <Notice tone="amber" title="No key that can sign this is on this machine.">
            A spare key that is kept elsewhere is used from the command line, with <code>--key-file</code>.
          </Notice>
        )}
        {passkeys.length > 0 && (
          <div class="passkey-choices">
            {passkeys.map(({ id, name, credential = "" }, index) => (
              <Button
                key={id}
                kind={index === 0 && !takesPassphrase ? "primary" : "plain"}
                icon={ScanFace}
                autofocus={index === 0}
                busy={using === id}
                disabled={using !== ""}
                onClick={() => sign(id, () => signWithPasskey(credential, attempt, asking.current.signal))}
              >
                Use the passkey “{name}”
              </Button>
            ))}
          </div>
        )}
        {passkeys.length > 0 && takesPassphrase && <p class="or">or</p>}
        {takesPassphrase && (
          <TextField
            label="Passphrase"
            type="password"
            autocomplete="current-password"
            autofocus={passkeys.length === 0}
            value={passphrase}
            onChange={setPassphrase}
          />
        )}
        <ErrorNote error={wrong} />
        <DialogButtons>
          <Button disabled={using === "passphrase"} onClick={cancel}>
            Cancel
          </Button>
          {takesPassphrase && (
            <Button kind="primary" submit busy={using === "passphrase"} disabled={!passphrase || using !== ""}>
              Sign
            </Button>
          )}
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

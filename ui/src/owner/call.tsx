import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type CallOptions, call } from "../api/client";
import { cancelled, type Failure, failureOf } from "../api/failure";
import { becomeOwner, isOwner } from "../api/session";
import type { Input, Operation, Output } from "../api/types";
import { Button } from "../components/Button";
import { Dialog, DialogButtons, showDialog } from "../components/Dialog";
import { Form, TextField } from "../components/Fields";
import { ErrorNote } from "../components/Status";

type Headers = Record<string, string>;

/** Calls an operation that needs the owner, asking for the key if tieout wants it. The passphrase is never kept. */
export async function ownerCall<Name extends Operation>(
  name: Name,
  input: Input<Name>,
  options: CallOptions = {},
): Promise<Output<Name>> {
  const attempt = (proof: Headers): Promise<Output<Name>> =>
    call(name, input, { ...options, headers: { ...options.headers, ...proof } });
  if (!isOwner()) {
    return withPassphrase("Show that you are the owner", async (proof) => {
      await becomeOwner(proof);
      return attempt(proof);
    });
  }
  try {
    return await attempt({});
  } catch (thrown) {
    if (failureOf(thrown).code !== "needs_key") throw thrown;
    return withPassphrase("Sign with your key", attempt);
  }
}

type Outcome<Result> = { result: Result } | { failure: Failure };

async function withPassphrase<Result>(title: string, attempt: (proof: Headers) => Promise<Result>): Promise<Result> {
  const outcome = await showDialog<Outcome<Result>>((close) => (
    <PassphraseDialog title={title} attempt={attempt} close={close} />
  ));
  if (!outcome) throw cancelled();
  if ("failure" in outcome) throw outcome.failure;
  return outcome.result;
}

interface PassphraseDialogProps<Result> {
  title: string;
  attempt: (proof: Headers) => Promise<Result>;
  close: (outcome?: Outcome<Result>) => void;
}

function PassphraseDialog<Result>({ title, attempt, close }: PassphraseDialogProps<Result>): JSX.Element {
  const [passphrase, setPassphrase] = useState("");
  const [busy, setBusy] = useState(false);
  const [wrong, setWrong] = useState<Failure>();
  const submit = async (): Promise<void> => {
    if (busy || !passphrase) return;
    setBusy(true);
    try {
      close({ result: await attempt({ "Tieout-Passphrase": encodeURIComponent(passphrase) }) });
    } catch (thrown) {
      const failure = failureOf(thrown);
      if (failure.code !== "wrong_passphrase") return close({ failure });
      setWrong(failure);
      setPassphrase("");
      setBusy(false);
    }
  };
  return (
    <Dialog title={title} busy={busy} onClose={close}>
      <Form onSubmit={submit}>
        <TextField
          label="Passphrase"
          type="password"
          autocomplete="current-password"
          autofocus
          value={passphrase}
          onChange={setPassphrase}
        />
        <ErrorNote error={wrong} />
        <DialogButtons>
          <Button disabled={busy} onClick={() => close()}>
            Cancel
          </Button>
          <Button kind="primary" submit busy={busy} disabled={!passphrase}>
            Sign
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

import { Copy } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Button } from "../../components/Button";
import { Dialog, DialogButtons, showDialog } from "../../components/Dialog";

interface FingerprintBoxProps {
  fingerprint: string;
  /** Further buttons. */
  children?: ComponentChildren;
}

export function FingerprintBox({ fingerprint, children }: FingerprintBoxProps): JSX.Element {
  const digits = useRef<HTMLElement>(null);
  const [label, setLabel] = useState("Copy");
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(fingerprint);
      setLabel("Copied");
    } catch {
      // A frame has no clipboard.
      if (digits.current) getSelection()?.selectAllChildren(digits.current);
      setLabel("Selected, to copy");
    }
  };
  return (
    <div class="fingerprint">
      <div class="stack tight">
        <h3>Your fingerprint</h3>
        <code ref={digits}>
          {fingerprint.match(/.{4}/g)?.map((group, index) => (
            <span key={index}>{group}</span>
          ))}
        </code>
        <small>
          Keep a copy away from this machine, and give it to those who check your records. If it is ever different here,
          your keys were replaced.
        </small>
      </div>
      <div class="row">
        <Button icon={Copy} onClick={copy}>
          <span aria-live="polite">{label}</span>
        </Button>
        {children}
      </div>
    </div>
  );
}

/** Shows a fingerprint that has just come to be. */
export async function showNewFingerprint(fingerprint: string): Promise<void> {
  await showDialog((close) => (
    <Dialog title="Write down your fingerprint" onClose={close}>
      <p>Your key is ready. The fingerprint is no secret, and stays the same when you add or revoke keys.</p>
      <FingerprintBox fingerprint={fingerprint} />
      <DialogButtons>
        <Button kind="primary" autofocus onClick={() => close()}>
          I have kept a copy
        </Button>
      </DialogButtons>
    </Dialog>
  ));
}

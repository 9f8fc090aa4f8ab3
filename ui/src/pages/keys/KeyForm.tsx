import type { ComponentChildren, JSX } from "preact";
import { useAction } from "../../api/query";
import type { Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { Dialog, DialogButtons } from "../../components/Dialog";
import { Form } from "../../components/Fields";
import { ErrorNote } from "../../components/Status";

/** Closes a dialog, with the keys as they now are if it changed them. */
export type Close = (changed?: Schema["Keys"]) => void;

interface KeyFormProps {
  title: string;
  verb: string;
  /** Marks a change that cannot be taken back. */
  grave?: boolean;
  ready: boolean;
  change: () => Promise<Schema["Keys"]>;
  close: Close;
  children: ComponentChildren;
}

/** A dialog that makes one change to the keys, and stays open if that fails. */
export function KeyForm({ title, verb, grave, ready, change, close, children }: KeyFormProps): JSX.Element {
  const action = useAction();
  return (
    <Dialog title={title} busy={action.busy} onClose={close}>
      <Form onSubmit={() => ready && action.run(async () => close(await change()))}>
        {children}
        <ErrorNote error={action.error} />
        <DialogButtons>
          <Button disabled={action.busy} onClick={() => close()}>
            Cancel
          </Button>
          <Button kind={grave ? "danger" : "primary"} submit busy={action.busy} disabled={!ready}>
            {verb}
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

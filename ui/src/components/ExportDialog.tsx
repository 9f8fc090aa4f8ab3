import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../api/query";
import { Button } from "./Button";
import { Dialog, DialogButtons } from "./Dialog";
import { Form, TextField } from "./Fields";
import { FileName, RevealButton } from "./FileName";
import { Notice } from "./Layout";
import { ErrorNote } from "./Status";

interface ExportDialogProps {
  title: string;
  suggestedName: string;
  /** Writes under a name, and gives the files that were written. */
  write: (name: string) => Promise<string[]>;
  close: () => void;
  children: ComponentChildren;
}

/** Asks for a name, writes in the project's folder, and then shows where. */
export function ExportDialog({ title, suggestedName, write, close, children }: ExportDialogProps): JSX.Element {
  const [name, setName] = useState(suggestedName);
  const [written, setWritten] = useState<string[]>([]);
  const action = useAction();
  const done = written.length > 0;
  return (
    <Dialog title={title} busy={action.busy} onClose={close}>
      <Form onSubmit={() => (done ? close() : action.run(async () => setWritten(await write(name.trim()))))}>
        {children}
        <TextField
          label="Name"
          help="It is saved in the project’s folder. A file of yours is never replaced."
          autofocus
          value={name}
          onChange={(to) => {
            setName(to);
            setWritten([]);
          }}
        />
        <ErrorNote error={action.error} />
        <div class="stack" role="status">
          {written.map((file) => (
            <Notice key={file} tone="green" title="Saved" actions={<RevealButton file={file} words />}>
              <FileName file={file} />
            </Notice>
          ))}
        </div>
        <DialogButtons>
          {!done && <Button onClick={() => close()}>Cancel</Button>}
          <Button kind="primary" submit busy={action.busy} disabled={!name.trim()}>
            {done ? "Done" : "Save"}
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

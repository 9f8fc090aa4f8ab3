import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../api/query";
import { number } from "../../app/words";
import { Button } from "../../components/Button";
import { Dialog, DialogButtons, showDialog } from "../../components/Dialog";
import { Form, Select, TextField } from "../../components/Fields";
import { ErrorNote } from "../../components/Status";
import { toast } from "../../components/Toast";
import { ownerCall } from "../../owner/call";
import { approve } from "../../owner/decide";

/** A memory, or the proposal of one. */
interface Worded {
  id: string;
  text: string;
  kind: string;
}

const longest = 1000;

/** Asks for other words for a memory or, with none, for a new one. */
export function editMemory(memory?: Worded): void {
  void showDialog((close) => <MemoryDialog memory={memory} close={close} />);
}

function MemoryDialog({ memory, close }: { memory?: Worded; close: () => void }): JSX.Element {
  const [text, setText] = useState(memory?.text ?? "");
  const [kind, setKind] = useState(memory?.kind ?? "fact");
  const [origin, setOrigin] = useState("");
  const action = useAction();
  // The owner has just typed all that the proposal says, so it is not shown again.
  const save = (): Promise<void> =>
    action.run(async () => {
      const proposal = memory
        ? await ownerCall("reword_memory", { id: memory.id, text, kind })
        : await ownerCall("remember", { text, kind, origin: origin.trim() || "the owner" });
      await approve(proposal, false);
      toast("The agent will be given this from its next turn.");
      close();
    });
  const help = `${number([...text].length)} of ${number(longest)} characters.${memory ? " The earlier wording is kept." : ""}`;
  return (
    <Dialog title={memory ? "Edit a memory" : "Add a memory"} busy={action.busy} onClose={close}>
      <Form onSubmit={save}>
        <TextField label="What the agent should know" lines={4} autofocus value={text} onChange={setText} help={help} />
        <Select
          label="Kind"
          value={kind}
          onChange={setKind}
          choices={[
            ["fact", "Fact"],
            ["preference", "Preference"],
            ["correction", "Correction"],
          ]}
        />
        {!memory && <TextField label="Where it comes from (optional)" value={origin} onChange={setOrigin} />}
        <ErrorNote error={action.error} />
        <DialogButtons>
          <Button disabled={action.busy} onClick={() => close()}>
            Cancel
          </Button>
          <Button kind="primary" submit busy={action.busy} disabled={!text.trim()}>
            Save and approve
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { Dialog, DialogButtons } from "../../components/Dialog";
import { Checkbox, Form, TextField } from "../../components/Fields";
import { AnswerBadge } from "./AnswerBadge";
import { answerFor, outcome } from "./answers";

interface LinkDialogProps {
  requirement: string;
  close: (links?: Schema["TestLinks"]) => void;
}

export function LinkDialog({ requirement, close }: LinkDialogProps): JSX.Element {
  const [typed, setTyped] = useState("");
  const [note, setNote] = useState("");
  const [partial, setPartial] = useState(false);
  const results = useQuery("board_run_detail", { limit: 5000 }, { follow: "state" }).data?.results ?? [];
  const id = typed.trim();
  const sought = id.split("*")[0]?.toLowerCase() ?? "";
  const offers = results.filter(({ test_id }) => test_id !== id && test_id.toLowerCase().includes(sought)).slice(0, 5);
  return (
    <Dialog title={`Link a test to ${requirement}`} onClose={close}>
      <Form onSubmit={() => id && close({ requirement, test_ids: [id], note, partial })}>
        <TextField
          label="Test"
          help="Its id, as class::name. A * stands for any text, so test_split[*] is every case of that test."
          autofocus
          value={typed}
          onChange={setTyped}
        />
        {offers.length > 0 && (
          <ul class="rows links card" aria-label="Tests of the latest run">
            {offers.map((result, i) => (
              <li key={i}>
                <button type="button" onClick={() => setTyped(result.test_id)}>
                  <code class="board-test-name">{result.test_id}</code>
                  <AnswerBadge answer={answerFor(outcome, result.outcome)} />
                </button>
              </li>
            ))}
          </ul>
        )}
        <TextField label="What it checks, or leaves out" value={note} onChange={setNote} />
        <Checkbox checked={partial} onChange={setPartial}>
          It covers only a part of the requirement
        </Checkbox>
        <DialogButtons>
          <Button onClick={() => close()}>Cancel</Button>
          <Button kind="primary" submit disabled={!id}>
            Continue
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

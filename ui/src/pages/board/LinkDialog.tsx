import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { count, number } from "../../app/words";
import { Button } from "../../components/Button";
import { Dialog, DialogButtons } from "../../components/Dialog";
import { Checkbox, Form, TextField } from "../../components/Fields";
import { Loaded } from "../../components/Status";
import { AnswerBadge } from "./AnswerBadge";
import { answerFor, outcome } from "./answers";

interface LinkDialogProps {
  requirement: string;
  close: (links?: Schema["TestLinks"]) => void;
}

export function LinkDialog({ requirement, close }: LinkDialogProps): JSX.Element {
  const [typed, setTyped] = useState("");
  // Choosing an offer does not search again, which would put another under the pointer.
  const [sought, setSought] = useState("");
  const [note, setNote] = useState("");
  const [partial, setPartial] = useState(false);
  const id = typed.trim();
  return (
    <Dialog title={`Link a test to ${requirement}`} onClose={close}>
      <Form onSubmit={() => id && close({ requirement, test_ids: [id], note, partial })}>
        <TextField
          label="Test"
          help="Its id, as class::name. A * stands for any text, so test_split[*] is every case of that test."
          autofocus
          value={typed}
          onChange={(text) => {
            setTyped(text);
            setSought(text);
          }}
        />
        <Offers sought={sought} chosen={id} onChoose={setTyped} />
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

const mostOffers = 5;

interface OffersProps {
  sought: string;
  chosen: string;
  onChoose: (id: string) => void;
}

/** The tests whose ids hold every word that was typed. It keeps one height, so that the buttons below it stay put. */
function Offers({ sought, chosen, onChoose }: OffersProps): JSX.Element {
  const query = useQuery("board_tests", {});
  const found = useMemo(() => {
    const parts = sought.toLowerCase().split(/[\s*]+/);
    return query.data?.tests.filter(({ test_id }) => parts.every((part) => test_id.toLowerCase().includes(part))) ?? [];
  }, [query.data, sought]);
  return (
    <div class="card board-offers">
      <Loaded query={query}>
        {({ tests }) => (
          <>
            <p class="muted" role="status">
              {tests.length === 0
                ? "No run has been imported, so there is no test to offer."
                : `${number(found.length)} of ${count(tests.length, "test")}${found.length > mostOffers ? ". Type more to narrow them." : ""}`}
            </p>
            <ul class="rows links" aria-label="Tests that match">
              {found.slice(0, mostOffers).map(({ test_id, outcome: latest }) => (
                <li key={test_id}>
                  <button type="button" aria-current={test_id === chosen} onClick={() => onChoose(test_id)}>
                    <code class="board-test-name">{test_id}</code>
                    <AnswerBadge answer={answerFor(outcome, latest)} />
                  </button>
                </li>
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </div>
  );
}

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { useAction, useQuery } from "../../api/query";
import { go } from "../../app/router";
import { sentence } from "../../app/words";
import { Button } from "../../components/Button";
import { Dialog, DialogButtons, showDialog } from "../../components/Dialog";
import { Checkbox, type Choices, choicesOf, Form, Select, TextField } from "../../components/Fields";
import { Notice } from "../../components/Layout";
import { ErrorNote, Loaded } from "../../components/Status";

const steps: Choices = [
  ["", "As the documents say"],
  ["week", "A week"],
  ["month", "A month"],
  ["quarter", "A quarter"],
  ["half", "Half a year"],
  ["year", "A year"],
];

export function offerRoll(): void {
  void showDialog((close) => <RollDialog close={close} />);
}

function RollDialog({ close }: { close: () => void }): JSX.Element {
  const overview = useQuery("overview", {});
  const { files = [], findings = [] } = overview.data ?? {};
  const newer = findings.find(({ kind }) => kind === "newer_source");
  const chooseWorkbook = (): void => {
    close();
    go({ page: "questions" });
  };
  const [form, setForm] = useState({ file: "", by: "", to: "", in_place: false, keep_missing: false, zeros: false });
  const set = (change: Partial<typeof form>): void => setForm({ ...form, ...change });
  const action = useAction();
  const roll = async (): Promise<void> => {
    const { file, to, ...rest } = form;
    const { release } = await call("roll", { ...rest, files: file ? [file] : [], to: form.in_place ? "" : to.trim() });
    close();
    go({ page: "releases", item: release?.id });
  };
  const documents = files.filter(({ role }) => role === "document").map(({ file }) => file);
  const fields = (
    <Form onSubmit={() => action.run(roll)}>
      <p>
        Every linked figure moves on to the next period in the workbook, and the period words with it. You see it all
        before anything is written.
      </p>
      {newer && (
        <Notice tone="amber" actions={<Button onClick={chooseWorkbook}>Choose which to use</Button>}>
          {sentence(newer.message)}
        </Notice>
      )}
      <div class="row ends">
        <Select
          label="Documents"
          value={form.file}
          onChange={(file) => set({ file })}
          choices={choicesOf("All that are linked", documents)}
        />
        <Select label="By" value={form.by} onChange={(by) => set({ by })} choices={steps} />
      </div>
      {!form.in_place && (
        <TextField
          label={form.file ? "New file’s name" : "Folder for the new files"}
          help="Leave it empty to name them after the next period, beside the present ones."
          value={form.to}
          onChange={(to) => set({ to })}
        />
      )}
      <Checkbox checked={form.in_place} onChange={(in_place) => set({ in_place })}>
        Change the documents themselves, and make no new files
      </Checkbox>
      <Checkbox checked={form.keep_missing} onChange={(keep_missing) => set({ keep_missing })}>
        Where a figure has no next value, leave it as it is
      </Checkbox>
      <Checkbox checked={form.zeros} onChange={(zeros) => set({ zeros })}>
        The next period’s zeros are real, and not placeholders
      </Checkbox>
      <ErrorNote error={action.error} />
      <DialogButtons>
        <Button onClick={() => close()}>Cancel</Button>
        <Button kind="primary" submit busy={action.busy}>
          Prepare next period
        </Button>
      </DialogButtons>
    </Form>
  );
  return (
    <Dialog title="Roll forward one period" busy={action.busy} onClose={close}>
      <Loaded query={overview}>{() => fields}</Loaded>
    </Dialog>
  );
}

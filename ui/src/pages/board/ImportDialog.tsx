import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { useAction } from "../../api/query";
import type { Schema } from "../../api/types";
import { count } from "../../app/words";
import { Button } from "../../components/Button";
import { Dialog, DialogButtons } from "../../components/Dialog";
import { Checkbox, Form, TextField } from "../../components/Fields";
import { Notice } from "../../components/Layout";
import { ErrorNote } from "../../components/Status";
import { ownerCall } from "../../owner/call";
import type { Board } from "./answers";
import { Sentences } from "./Requirements";
import { RunCounts } from "./RunsView";

export function ImportDialog({ board, close }: { board: Board; close: () => void }): JSX.Element {
  const last = board.latest_run?.report_path ?? "";
  const [report, setReport] = useState(last.startsWith("output of ") ? "" : last);
  const [run, setRun] = useState<Schema["ImportedRun"]>();
  const [complete, setComplete] = useState(false);
  const action = useAction();
  const input = { report: report.trim(), complete };
  const send = (): Promise<Schema["ImportedRun"]> =>
    complete ? ownerCall("board_import", input) : call("board_import", input);
  const submit = (): unknown => (run ? close() : action.run(async () => setRun(await send())));
  return (
    <Dialog title="Import a test report" busy={action.busy} onClose={close}>
      <Form onSubmit={submit}>
        <TextField
          label="Report, or folder of reports"
          help="A path in the project. It may be JUnit XML, TRX, NUnit, TAP or the output of go test -json."
          placeholder="report.xml"
          autofocus
          value={report}
          onChange={(to) => {
            setReport(to);
            setRun(undefined);
          }}
        />
        <Checkbox
          checked={complete}
          onChange={(to) => {
            setComplete(to);
            setRun(undefined);
          }}
        >
          It is the whole suite: forget the tests that have vanished from it
        </Checkbox>
        <ErrorNote error={action.error} />
        <div class="stack" role="status">
          {run && (
            <Notice tone={run.warnings.length > 0 ? "amber" : "blue"} title={`Imported ${count(run.tests, "test")}`}>
              <div class="stack tight">
                <RunCounts counts={run.counts} />
                <Sentences items={run.warnings} />
              </div>
            </Notice>
          )}
        </div>
        <DialogButtons>
          {!run && <Button onClick={() => close()}>Cancel</Button>}
          <Button kind="primary" submit busy={action.busy} disabled={!report.trim()}>
            {run ? "Done" : "Import"}
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

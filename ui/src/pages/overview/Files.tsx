import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../api/query";
import type { Schema } from "../../api/types";
import { count, sentence } from "../../app/words";
import { Button } from "../../components/Button";
import { Dialog, DialogButtons, showDialog } from "../../components/Dialog";
import { Form, Select } from "../../components/Fields";
import { FileName, RevealButton } from "../../components/FileName";
import { Badge, Card } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { ErrorNote } from "../../components/Status";
import { ownerCall } from "../../owner/call";
import { decide } from "../../owner/decide";
import { TallyBar } from "./Tally";

type File = Schema["FileSummary"];

const unreadRoles: Record<string, string> = {
  issued: "Issued",
  replaced: "Replaced",
  excluded: "Left out",
  unusable: "Cannot be read",
};

export function Files({ files }: { files: File[] }): JSX.Element | null {
  const action = useAction();
  if (files.length === 0) return null;
  const order = (file: File): number => ["source", "document"].indexOf(file.role);
  const workbooks = files.filter(({ role }) => role === "source" || role === "replaced").map(({ file }) => file);
  const mark = (file: string, standing: string): Promise<void> =>
    action.run(async () => decide(await ownerCall("mark", { standing, files: [file] })));
  const replace = (old: string): Promise<void> =>
    action.run(async () => {
      const others = workbooks.filter((other) => other !== old);
      const chosen = await showDialog<string>((close) => <ReplaceDialog old={old} others={others} close={close} />);
      if (chosen) await decide(await ownerCall("replace_source", { old, new: chosen }));
    });
  return (
    <>
      <ErrorNote error={action.error} />
      <Card title="Files" flush>
        <Paged items={files.toSorted((a, b) => order(b) - order(a))}>
          {(shown) => (
            <ul class="rows">
              {shown.map(({ file, role, tally, feeds, why, caveats }) => (
                <li key={file} class="file-row">
                  <div>
                    <FileName file={file} />
                    {[role === "issued" ? [] : (why ?? []), caveats ?? []].flat().map((note) => (
                      <p key={note} class="muted">
                        {sentence(note)}
                      </p>
                    ))}
                  </div>
                  <span>
                    {role === "document" ? (
                      <TallyBar tally={tally} />
                    ) : (
                      <Badge tone={role === "unusable" ? "red" : "grey"}>{unreadRoles[role] ?? "Source"}</Badge>
                    )}
                  </span>
                  <span class="muted">
                    {role === "document" ? count(tally.figures, "figure") : role === "source" && count(feeds, "link")}
                  </span>
                  <span class="row">
                    {role === "document" && (
                      <Button kind="quiet" onClick={() => mark(file, "issued")}>
                        Mark as issued
                      </Button>
                    )}
                    {role === "issued" && (
                      <Button kind="quiet" onClick={() => mark(file, "live")}>
                        Make it live
                      </Button>
                    )}
                    {role === "source" && feeds > 0 && workbooks.length > 1 && (
                      <Button kind="quiet" onClick={() => replace(file)}>
                        Replace…
                      </Button>
                    )}
                    <RevealButton file={file} />
                  </span>
                </li>
              ))}
            </ul>
          )}
        </Paged>
      </Card>
    </>
  );
}

function ReplaceDialog({
  old,
  others,
  close,
}: {
  old: string;
  others: string[];
  close: (chosen?: string) => void;
}): JSX.Element {
  const [chosen, setChosen] = useState(others[0] ?? "");
  return (
    <Dialog title={`Replace ${old}`} onClose={close}>
      <Form onSubmit={() => close(chosen)}>
        <Select
          label="Its successor"
          help="Each link moves to the cell with the same headings. No file is changed."
          value={chosen}
          onChange={setChosen}
          choices={others.map((file) => [file, file])}
        />
        <DialogButtons>
          <Button onClick={() => close()}>Cancel</Button>
          <Button kind="primary" submit>
            See what would move
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

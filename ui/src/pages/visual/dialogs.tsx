import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { useAction } from "../../api/query";
import { go } from "../../app/router";
import { Button } from "../../components/Button";
import { Dialog, DialogButtons } from "../../components/Dialog";
import { Checkbox, Form, Select, TextField, toggled } from "../../components/Fields";
import { ErrorNote } from "../../components/Status";
import type { Editor, View } from "./editor";

const sizes = [
  ["1280 720", "Slide, 16:9"],
  ["794 1123", "A4, upright"],
  ["1123 794", "A4, sideways"],
  ["816 1056", "Letter, upright"],
  ["1056 816", "Letter, sideways"],
  ["1080 1080", "Square"],
] as const;

export function NewPageDialog({ close }: { close: () => void }): JSX.Element {
  const [name, setName] = useState("");
  const [size, setSize] = useState<string>(sizes[0][0]);
  const action = useAction();
  const start = (): Promise<void> =>
    action.run(async () => {
      const [w = 0, h = 0] = size.split(" ").map(Number);
      const { file } = await call("new_page", { file: name.trim(), canvas: { w, h } });
      close();
      go({ page: "pages", item: file });
    });
  return (
    <Dialog title="New page" busy={action.busy} onClose={close}>
      <Form onSubmit={start}>
        <TextField
          label="Name"
          placeholder="Highlights"
          help="No file is written until you save it and approve."
          autofocus
          value={name}
          onChange={setName}
        />
        <Select label="Size" choices={sizes} value={size} onChange={setSize} />
        <ErrorNote error={action.error} />
        <DialogButtons>
          <Button onClick={() => close()}>Cancel</Button>
          <Button kind="primary" submit busy={action.busy} disabled={!name.trim()}>
            Start
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

const formats = [
  ["pptx", "PowerPoint", "One slide of shapes that you can edit. Its figures stay linked."],
  ["svg", "SVG", "A picture, drawn again when the page is refreshed or saved."],
  ["html", "HTML", "The same picture, as a web page in one file."],
] as const;

interface ExportPageDialogProps {
  view: View;
  stage: (exports: string[]) => Promise<void>;
  close: () => void;
}

export function ExportPageDialog({ view, stage, close }: ExportPageDialogProps): JSX.Element {
  const [chosen, setChosen] = useState(new Set(["pptx"]));
  const action = useAction();
  return (
    <Dialog title="Export the page" busy={action.busy} onClose={close}>
      <Form onSubmit={() => action.run(() => stage([...chosen]).then(() => close()))}>
        {formats.map(([format, name, about]) => (
          <Checkbox key={format} checked={chosen.has(format)} onChange={(on) => setChosen(toggled(chosen, format, on))}>
            <b>{name}</b>
            <small>{about}</small>
          </Checkbox>
        ))}
        <p class="muted">
          The files are written beside the page once you approve.{view.changed && " The draft is saved with them."}
        </p>
        <ErrorNote error={action.error} />
        <DialogButtons>
          <Button onClick={() => close()}>Cancel</Button>
          <Button kind="primary" submit busy={action.busy} disabled={chosen.size === 0}>
            Review the export
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

export function DiscardDialog({ editor, close }: { editor: Editor; close: () => void }): JSX.Element {
  const action = useAction();
  const isNew = editor.view.value?.new;
  const discard = (): Promise<void> =>
    action.run(async () => {
      await call("discard_page", await editor.settled());
      close();
      if (isNew) go({ page: "pages" });
    });
  return (
    <Dialog title="Discard the draft?" busy={action.busy} onClose={close}>
      <p>
        {isNew ? "This page has no file, so nothing of it will be left." : "The page goes back to what its file has."}{" "}
        That includes the agent’s edits, and cannot be undone.
      </p>
      <ErrorNote error={action.error} />
      <DialogButtons>
        <Button autofocus onClick={() => close()}>
          Keep it
        </Button>
        <Button kind="danger" busy={action.busy} onClick={discard}>
          Discard
        </Button>
      </DialogButtons>
    </Dialog>
  );
}

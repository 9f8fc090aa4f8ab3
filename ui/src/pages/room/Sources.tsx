import { Folder, Globe, type LucideIcon, Plus, StickyNote, X } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../api/query";
import type { Schema } from "../../api/types";
import { when } from "../../app/words";
import { Button } from "../../components/Button";
import { Dialog, DialogButtons, showDialog } from "../../components/Dialog";
import { Form, Segmented, TextField } from "../../components/Fields";
import { FileName } from "../../components/FileName";
import { Badge, Card } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { ErrorNote } from "../../components/Status";
import { toast } from "../../components/Toast";
import { ownerCall } from "../../owner/call";
import { approve, decide } from "../../owner/decide";

type Source = Schema["RoomSource"];

export function Sources({ sources }: { sources: Source[] }): JSX.Element {
  const add = (
    <Button kind="quiet" icon={Plus} onClick={() => showDialog((close) => <SourceDialog close={close} />)}>
      Add a source
    </Button>
  );
  return (
    <Card title="Sources" flush actions={add}>
      {sources.length === 0 && (
        <p class="room-none">Point the agent to the files, folders, links and notes that it should work from.</p>
      )}
      <Paged items={sources}>
        {(shown) => (
          <ul class="rows">
            {shown.map((source) => (
              <SourceRow key={source.id} source={source} />
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

const icons: Record<string, LucideIcon> = { folder: Folder, link: Globe, note: StickyNote };

function Reference({ source: { kind, ref } }: { source: Source }): JSX.Element {
  const Icon = icons[kind];
  if (!Icon) return <FileName file={ref} />;
  return (
    <span class={`file-name room-${kind}`}>
      <Icon size={15} aria-hidden="true" />
      {kind === "link" && /^https?:\/\//i.test(ref) ? (
        <a href={ref} target="_blank" rel="noopener noreferrer">
          {ref}
        </a>
      ) : (
        <span>{ref === "." && kind === "folder" ? "The whole project" : ref}</span>
      )}
    </span>
  );
}

function SourceRow({ source }: { source: Source }): JSX.Element {
  const action = useAction();
  const ask = (name: "confirm_source" | "remove_source", verb: string): Promise<void> =>
    action.run(async () => decide(await ownerCall(name, { id: source.id }), verb));
  const name = source.ref.slice(0, 40);
  return (
    <li class="room-row">
      <div class="stack tight">
        <p class="row">
          <Reference source={source} />
          {source.missing && <Badge tone="red">Missing</Badge>}
          {!source.verified && <Badge tone="amber">Unverified</Badge>}
        </p>
        <small>
          {source.label ? `${source.label} · added` : "Added"} by {source.added_by}, {when(source.added)}
        </small>
        <ErrorNote error={action.error} />
      </div>
      <div class="room-tools">
        {!source.verified && (
          <Button kind="quiet" label={`Confirm ${name}`} onClick={() => ask("confirm_source", "Confirm")}>
            Confirm
          </Button>
        )}
        <Button kind="quiet" icon={X} label={`Remove ${name}`} onClick={() => ask("remove_source", "Remove")} />
      </div>
    </li>
  );
}

const fields = {
  file: { label: "Name in the project", placeholder: "data/model.xlsx" },
  link: { label: "Web address", placeholder: "https://" },
  note: { label: "Note", lines: 4 },
};

function SourceDialog({ close }: { close: () => void }): JSX.Element {
  const [kind, setKind] = useState<keyof typeof fields>("file");
  const [ref, setRef] = useState("");
  const [label, setLabel] = useState("");
  const action = useAction();
  const add = (): Promise<void> =>
    action.run(async () => {
      await approve(await ownerCall("add_source", { kind, ref: ref.trim(), label }), false);
      toast("The source was added.");
      close();
    });
  return (
    <Dialog title="Add a source" busy={action.busy} onClose={close}>
      <Form onSubmit={add}>
        <Segmented
          label="Kind of source"
          value={kind}
          onChange={(chosen) => setKind(chosen as keyof typeof fields)}
          choices={[
            ["file", "File or folder"],
            ["link", "Link"],
            ["note", "Note"],
          ]}
        />
        <TextField {...fields[kind]} autofocus value={ref} onChange={setRef} />
        <TextField label="What it is (optional)" value={label} onChange={setLabel} />
        <ErrorNote error={action.error} />
        <DialogButtons>
          <Button disabled={action.busy} onClick={() => close()}>
            Cancel
          </Button>
          <Button kind="primary" submit busy={action.busy} disabled={!ref.trim()}>
            Add
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

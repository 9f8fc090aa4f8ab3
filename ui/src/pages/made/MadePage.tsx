import { Check, PackageOpen, SearchX } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { refresh } from "../../api/live";
import { useAction, useQuery } from "../../api/query";
import { route, setQuery } from "../../app/router";
import { count, number } from "../../app/words";
import { Button } from "../../components/Button";
import { Segmented, Select, TextField, toggled } from "../../components/Fields";
import { ActionBar, Empty, Page } from "../../components/Layout";
import { ErrorNote, Loaded } from "../../components/Status";
import { ownerCall } from "../../owner/call";
import { decide } from "../../owner/decide";
import { FileList } from "./FileList";
import { FilePage } from "./FilePage";
import { Gallery } from "./Gallery";
import { awaits, type Deliverable, statuses } from "./words";
import "./made.css";

export function MadePage(): JSX.Element {
  // A made file can be any file, and those are too many to watch. The owner who edits one comes back from another window.
  useEffect(() => {
    window.addEventListener("focus", refresh);
    return () => window.removeEventListener("focus", refresh);
  }, []);
  const { item } = route.value;
  return item ? <FilePage key={item} file={item} /> : <AllFiles />;
}

function AllFiles(): JSX.Element {
  return (
    <Page title="Made" lead="Every file that an agent made or changed. An approval is of the exact bytes that you saw.">
      <Loaded query={useQuery("made", {}, { follow: "state" })}>
        {({ files, older }) =>
          files.length > 0 ? (
            <Files files={files} older={older} />
          ) : (
            <Empty icon={PackageOpen} title="No agent has made a file here yet">
              Whatever an agent writes in this folder appears here, with its versions and the evidence for its figures.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Files({ files, older }: { files: Deliverable[]; older: number }): JSX.Element {
  const { view = "", status = "", q = "" } = route.value.query;
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const shown = files.filter(
    (file) =>
      (!status || file.status === status) && `${file.file} ${file.note ?? ""}`.toLowerCase().includes(q.toLowerCase()),
  );
  const choices = Object.entries(statuses).map(
    ([value, { words }]) => [value, `${words} (${number(files.filter((f) => f.status === value).length)})`] as const,
  );
  return (
    <>
      <div class="row ends">
        <TextField label="Find" type="search" value={q} onChange={(text) => setQuery({ q: text })} />
        <Select
          label="Status"
          value={status}
          onChange={(chosen) => setQuery({ status: chosen })}
          choices={[["", `All (${number(files.length)})`], ...choices]}
        />
        <Segmented
          label="View"
          value={view}
          onChange={(chosen) => setQuery({ view: chosen })}
          choices={[
            ["", "List"],
            ["gallery", "Gallery"],
          ]}
        />
      </div>
      {shown.length === 0 && <Empty icon={SearchX} title="No file fits" />}
      {shown.length > 0 && view === "gallery" && <Gallery files={shown} />}
      {shown.length > 0 && view !== "gallery" && (
        <>
          <FileList
            files={shown}
            ticked={ticked}
            onTick={(file, on) => setTicked(toggled(ticked, file, on))}
            onTickAll={(on) => setTicked(new Set(on ? shown.map(({ file }) => file) : []))}
          />
          <Ticked files={shown.filter(({ file }) => ticked.has(file))} onDone={() => setTicked(new Set())} />
        </>
      )}
      {older > 0 && <p class="muted">{count(older, "older file is", "older files are")} not listed.</p>}
    </>
  );
}

function Ticked({ files, onDone }: { files: Deliverable[]; onDone: () => void }): JSX.Element | null {
  const action = useAction();
  if (files.length === 0) return null;
  const approvable = files.filter(awaits);
  const ask = (name: "approve_made" | "dismiss_made", some: Deliverable[], verb: string): Promise<void> =>
    action.run(async () => {
      await decide(await ownerCall(name, { files: some.map(({ file }) => file) }), verb);
      onDone();
    });
  return (
    <ActionBar>
      <ErrorNote error={action.error} />
      <b class="grow">{count(files.length, "file")} chosen</b>
      <Button disabled={action.busy} onClick={() => ask("dismiss_made", files, "Dismiss")}>
        Dismiss
      </Button>
      <Button
        kind="primary"
        icon={Check}
        disabled={action.busy || approvable.length === 0}
        onClick={() => ask("approve_made", approvable, "Approve")}
      >
        Approve {count(approvable.length, "file")}
      </Button>
    </ActionBar>
  );
}

import { ArrowLeft, Check, FileSearch, Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction, useQuery } from "../../api/query";
import type { Release, Schema } from "../../api/types";
import { capital, count, sentence, when } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { ActionBar, Badge, Notice, Page } from "../../components/Layout";
import { ErrorNote, Loaded } from "../../components/Status";
import { toast } from "../../components/Toast";
import { Acknowledgement, headerOf, isWritten, ProposalBody, readFirst } from "../../documents/Proposal";
import { stateTone } from "../../documents/status";
import { ownerCall } from "../../owner/call";
import { approve, decide, reject } from "../../owner/decide";
import { forgetChoices } from "../changes/choices";
import { ReleaseRecord } from "./ReleaseRecord";

/** One release or other proposal, in full, and the place where it is decided. */
export function ProposalPage({ id }: { id: string }): JSX.Element {
  const query = useQuery("show", { id });
  const header = query.data && headerOf(query.data);
  const back = (
    <Link class="back" to={{ page: "releases" }}>
      <ArrowLeft size={14} aria-hidden="true" /> Releases
    </Link>
  );
  const lead = header && (
    <>
      <Badge tone={stateTone(header.state)}>{capital(header.state)}</Badge> Prepared by {header.by},{" "}
      {when(header.created)} · {id}
    </>
  );
  const release = query.data?.release;
  const record = useQuery("record", release && isWritten(release) ? { id } : null);
  const review = release?.state === "waiting" && (
    <Link kind="plain" to={{ page: "review", query: { release: release.id } }}>
      <FileSearch size={16} aria-hidden="true" /> Review the documents
    </Link>
  );
  return (
    <Page title={header ? capital(header.summary) : id} above={back} lead={lead} actions={review}>
      <Loaded query={query} also={[record]}>
        {(shown) => <Shown shown={shown} />}
      </Loaded>
    </Page>
  );
}

function Shown({ shown }: { shown: Schema["Shown"] }): JSX.Element {
  const { state, note } = headerOf(shown);
  const { release } = shown;
  return (
    <>
      {note && <Notice tone={state === "interrupted" ? "red" : "grey"}>{sentence(note)}</Notice>}
      {release && isWritten(release) && <ReleaseRecord release={release} />}
      <ProposalBody proposal={shown} />
      {(state === "waiting" || state === "interrupted") && <DecisionBar shown={shown} />}
      {release && state === "published" && <RestoreBar release={release} />}
    </>
  );
}

function DecisionBar({ shown }: { shown: Schema["Shown"] }): JSX.Element {
  const { release, obstacle } = shown;
  const [approving, rejecting] = [useAction(), useAction()];
  const [read, setRead] = useState(false);
  const busy = approving.busy || rejecting.busy;
  const decided = (message: string): void => {
    toast(message);
    document.querySelector("h1")?.focus(); // the button that had the focus is about to go
  };
  const yes = async (): Promise<void> => {
    await approve(shown, read);
    if (release) forgetChoices();
    decided(release ? `Published. ${count(release.files.length, "file was", "files were")} written.` : "Approved.");
  };
  const no = async (): Promise<void> => {
    await reject(shown);
    decided("Rejected. No file was touched.");
  };
  const copyOut = async (): Promise<unknown> =>
    decide(await ownerCall("restore", { id: headerOf(shown).id, copy: true }), "Write the copies");
  return (
    <ActionBar>
      <ErrorNote error={approving.error ?? rejecting.error ?? obstacle} />
      <div class="grow">
        {readFirst(shown) > 0 ? (
          <Acknowledgement proposal={shown} checked={read} onChange={setRead} />
        ) : (
          <p class="muted">
            {release ? "All of its files are written, or none." : "It takes effect when you approve."}
          </p>
        )}
      </div>
      {release?.state === "interrupted" && (
        <Button disabled={busy} onClick={() => rejecting.run(copyOut)}>
          Copy the earlier files
        </Button>
      )}
      {release?.purpose === "refresh" && (
        <Link kind="quiet" to={{ page: "changes" }}>
          {obstacle ? "Prepare it again" : "Change what is in it"}
        </Link>
      )}
      <Button kind="danger" busy={rejecting.busy} disabled={busy} onClick={() => rejecting.run(no)}>
        Reject
      </Button>
      <Button
        kind="primary"
        icon={Check}
        busy={approving.busy}
        disabled={busy || (readFirst(shown) > 0 && !read)}
        onClick={() => approving.run(yes)}
      >
        {release ? "Approve and publish" : "Approve"}
      </Button>
    </ActionBar>
  );
}

function RestoreBar({ release }: { release: Release }): JSX.Element {
  const action = useAction();
  const restore = (copy: boolean): Promise<void> =>
    action.run(async () =>
      decide(await ownerCall("restore", { id: release.id, copy }), copy ? "Write the copies" : "Restore the files"),
    );
  const asCopies = action.error?.code === "file_changed" && (
    <Button onClick={() => restore(true)}>Write the earlier files as copies</Button>
  );
  return (
    <ActionBar>
      <ErrorNote error={action.error} actions={asCopies} />
      <p class="grow muted">Restoring gives its files the bytes that they had before it.</p>
      <Button icon={Undo2} busy={action.busy} onClick={() => restore(false)}>
        Restore…
      </Button>
    </ActionBar>
  );
}

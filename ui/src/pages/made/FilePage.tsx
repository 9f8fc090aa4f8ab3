import { ArrowLeft, Check } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { useAction, useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { go, route, setQuery } from "../../app/router";
import { baseName, sentence, when } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { Segmented } from "../../components/Fields";
import { RevealButton } from "../../components/FileName";
import { ActionBar, Badge, Card, Notice, Page } from "../../components/Layout";
import { ErrorNote, Loaded } from "../../components/Status";
import { ownerCall } from "../../owner/call";
import { decide } from "../../owner/decide";
import { FiguresCard } from "./Evidence";
import { PreviewView } from "./PreviewView";
import { Difference, VersionsCard } from "./Versions";
import { awaits, deed, size, statusOf } from "./words";

type Made = Schema["MadeFile"];

export function FilePage({ file }: { file: string }): JSX.Element {
  const query = useQuery("made_file", { file }, { follow: "state" });
  const made = query.data;
  const back = (
    <Link class="back" to={{ page: "made" }}>
      <ArrowLeft size={14} aria-hidden="true" /> Made
    </Link>
  );
  const facts = made && [file !== baseName(file) && file, deed(made), when(made.at), made.sha256 && size(made.size)];
  const lead = made && (
    <>
      <Badge tone={statusOf(made).tone}>{statusOf(made).words}</Badge> {facts?.filter(Boolean).join(" · ")}
    </>
  );
  return (
    <Page title={baseName(file)} above={back} lead={lead} actions={made?.sha256 && <RevealButton file={file} words />}>
      <Loaded query={query}>{(shown) => <Shown made={shown} />}</Loaded>
    </Page>
  );
}

function Shown({ made }: { made: Made }): JSX.Element {
  const { file, versions, approval, sha256 } = made;
  const { version: asked, view = "", page: askedPage } = route.value.query;
  const page = Math.max(Math.trunc(Number(askedPage)) || 1, 1);
  const earlier = versions.filter((version) => version.sha256 !== sha256);
  const chosen = earlier.find((version) => version.sha256 === asked);
  const compared = chosen ?? earlier.find((version) => version.sha256 === approval?.sha256) ?? earlier[0];
  const comparing = view === "changes" && compared;
  const previewed = (!comparing && chosen) || versions[0];
  const preview = useQuery("made_preview", { file, version: previewed?.sha256, page }, { follow: "state" });
  // The versions are below the preview's figures, and would move when those came.
  const begun = useRef(false);
  begun.current ||= !preview.awaited;
  const showsOld = !comparing && previewed && !previewed.present;
  return (
    <>
      <Standing made={made} showsOld={Boolean(showsOld)} comparing={Boolean(comparing)} />
      <div class="made-columns">
        <div class="stack">
          {compared && (
            <Segmented
              label="View"
              value={comparing ? "changes" : ""}
              onChange={(next) => setQuery({ view: next })}
              choices={[
                ["", "Preview"],
                ["changes", "Changes"],
              ]}
            />
          )}
          {comparing ? (
            <Difference file={file} version={comparing} />
          ) : (
            <Loaded query={preview}>{(shown) => <PreviewView file={file} preview={shown} page={page} />}</Loaded>
          )}
        </div>
        <div class="stack">
          {preview.data?.not_checked && (
            <Notice tone="amber" title="Figures not checked">
              {sentence(preview.data.not_checked)}
            </Notice>
          )}
          <FiguresCard figures={preview.data?.figures ?? []} />
          {begun.current && <About made={made} />}
          {begun.current && <VersionsCard versions={versions} shown={comparing || previewed} />}
        </div>
      </div>
      <Decision made={made} canApprove={awaits(made) && !showsOld} />
    </>
  );
}

interface StandingProps {
  made: Made;
  showsOld: boolean;
  comparing: boolean;
}

function Standing({ made: { status, approval }, showsOld, comparing }: StandingProps): JSX.Element | null {
  if (status === "missing") {
    return (
      <Notice tone="red" title="This file is no longer in the project">
        It was deleted, moved or renamed.{showsOld && " What is shown is an earlier version."}
      </Notice>
    );
  }
  if (showsOld) {
    const present = <Button onClick={() => setQuery({ version: "" })}>Show the present one</Button>;
    return <Notice tone="blue" title="This is an earlier version" actions={present} />;
  }
  if (status !== "changed_since_approval" || !approval) return null;
  const see = <Button onClick={() => setQuery({ view: "changes", version: "" })}>See what changed</Button>;
  return (
    <Notice tone="amber" title="These are not the bytes that were approved" actions={!comparing && see}>
      The approval of {when(approval.at)} does not cover the file as it is now.
    </Notice>
  );
}

function About({ made: { note, member } }: { made: Made }): JSX.Element | null {
  if (!note && !member) return null;
  return (
    <Card title="About this file">
      {note && (
        <p>
          <small>The agent’s note</small>
          {note}
        </p>
      )}
      {member && (
        <p>
          <small>Written by a sub-agent that was asked to</small>
          {member.goal || "do something that its host did not report"}{" "}
          <Link to={{ page: "room", query: { view: "crew" } }}>See the crew</Link>
        </p>
      )}
    </Card>
  );
}

function Decision({ made, canApprove }: { made: Made; canApprove: boolean }): JSX.Element {
  const { file, sha256, status, approval } = made;
  const action = useAction();
  const approve = (): Promise<void> =>
    action.run(async () => decide(await ownerCall("approve_made", { files: [file], seen: { [file]: sha256 ?? "" } })));
  const dismiss = (): Promise<void> =>
    action.run(async () => {
      await decide(await ownerCall("dismiss_made", { files: [file] }), "Dismiss");
      go({ page: "made" });
    });
  return (
    <ActionBar>
      <ErrorNote error={action.error} />
      <span class="grow muted">
        {status === "approved" && approval ? (
          <>
            Approved by {approval.by}, {when(approval.at)}, in{" "}
            <Link to={{ page: "releases", item: approval.id }}>{approval.id}</Link>
          </>
        ) : (
          sha256 && (
            <>
              SHA-256 <code title={sha256}>{sha256.slice(0, 16)}…</code>
            </>
          )
        )}
      </span>
      <Button disabled={action.busy} onClick={dismiss}>
        Dismiss
      </Button>
      {canApprove && (
        <Button kind="primary" icon={Check} disabled={action.busy} onClick={approve}>
          Approve these bytes
        </Button>
      )}
    </ActionBar>
  );
}

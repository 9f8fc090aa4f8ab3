import { ArrowLeft, Download, Save } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { call } from "../../api/client";
import { versions } from "../../api/live";
import { useAction, useQuery } from "../../api/query";
import { go } from "../../app/router";
import { cellId, plainHint, sentence } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { showDialog } from "../../components/Dialog";
import { Segmented } from "../../components/Fields";
import { Badge, Notice, Page } from "../../components/Layout";
import { ErrorNote, Loading } from "../../components/Status";
import { toast } from "../../components/Toast";
import { PagePicture } from "../../documents/PagePicture";
import { standingOf, standings } from "../../documents/status";
import { Comments } from "./Comments";
import { DiscardDialog, ExportPageDialog } from "./dialogs";
import { Editor, type View } from "./editor";
import { Inspector, type Origin, type Origins } from "./Inspector";
import { historyKey } from "./keys";
import { Layers } from "./Layers";
import { Stage } from "./Stage";
import { Toolbar } from "./Toolbar";
import { stateOf, titleOf } from "./words";

export function EditorPage({ file }: { file: string }): JSX.Element {
  const editor = useMemo(() => new Editor(file), [file]);
  useEffect(() => {
    const warn = (event: Event): void => void (editor.busy.peek() && event.preventDefault());
    window.addEventListener("beforeunload", warn);
    return () => {
      window.removeEventListener("beforeunload", warn);
      editor.stopTyping();
    };
  }, [editor]);
  const [view, saving] = [editor.view.value, useAction()];
  const stage = async (exports: string[]): Promise<void> => {
    const { release } = await call("save_page", { ...(await editor.settled()), exports });
    if (release) go({ page: "releases", item: release.id });
    else toast("There is nothing new to write.");
  };
  const back = (
    <Link class="back" to={{ page: "pages" }}>
      <ArrowLeft size={14} aria-hidden="true" /> Pages
    </Link>
  );
  const actions = view && (
    <>
      <Standing editor={editor} view={view} />
      {view.changed && (
        <Button kind="quiet" onClick={() => showDialog((close) => <DiscardDialog editor={editor} close={close} />)}>
          Discard
        </Button>
      )}
      {!view.obstacle && (
        <>
          <Button
            icon={Download}
            onClick={() => showDialog((close) => <ExportPageDialog view={view} stage={stage} close={close} />)}
          >
            Export
          </Button>
          <Button kind="primary" icon={Save} busy={saving.busy} onClick={() => saving.run(() => stage([]))}>
            Save…
          </Button>
        </>
      )}
    </>
  );
  return (
    <Page title={titleOf(file)} above={back} actions={actions} wide>
      <Following editor={editor} />
      <ErrorNote error={editor.error.value ?? saving.error} />
      {!view && !editor.error.value && <Loading />}
      {view && <Notices editor={editor} view={view} />}
      {view?.obstacle && <PagePicture file={file} words="The page" />}
      {view && !view.obstacle && <Workbench editor={editor} view={view} />}
    </Page>
  );
}

/** Looks again whenever stored state has changed, as soon as the person has paused. */
function Following({ editor }: { editor: Editor }): null {
  const [version, busy] = [versions.state.value, editor.busy.value];
  const [seen, setSeen] = useState<number>();
  useEffect(() => {
    if (!busy && seen !== version) void editor.look().then((taken) => taken && setSeen(version));
  }, [editor, version, busy, seen]);
  return null;
}

function Standing({ editor, view }: { editor: Editor; view: View }): JSX.Element {
  const state = stateOf(view);
  return (
    <span class="visual-standing" aria-busy={editor.queue.value.length > 0}>
      {view.waiting ? (
        <Link to={{ page: "releases", item: view.waiting }}>
          <Badge tone={state.tone}>{state.words}</Badge>
        </Link>
      ) : (
        <Badge tone={state.tone}>{state.words}</Badge>
      )}
    </span>
  );
}

function Notices({ editor, view }: { editor: Editor; view: View }): JSX.Element {
  const [refused, failed] = [editor.refused.value, editor.error.value];
  const leave = (): void => {
    editor.refused.value = [];
  };
  const choices = (
    <>
      <Button onClick={leave}>Leave it</Button>
      <Button onClick={() => editor.insist()}>{failed ? "Try again" : "Make my change anyway"}</Button>
    </>
  );
  return (
    <>
      {view.obstacle && (
        <Notice tone="grey" title={sentence(view.obstacle.message)}>
          {plainHint(view.obstacle.hint)}
        </Notice>
      )}
      {refused.length > 0 && (
        <div role="alert">
          <Notice tone="amber" title="Your last change was not made" actions={choices}>
            {!failed && "The agent, or another window, had just changed the same thing. You are seeing that version."}
          </Notice>
        </div>
      )}
      {view.conflicts.length > 0 && (
        <Notice
          tone="amber"
          title="The file has changed since this draft began"
          actions={<Button onClick={() => editor.select(view.conflicts)}>Show where</Button>}
        >
          The draft has its new figures. Where both changed the same thing, the draft’s version was kept.
        </Notice>
      )}
    </>
  );
}

function useOrigins(view: View): Origins {
  const figures = useQuery("figures", view.new ? null : { files: [view.file] }).data?.figures;
  // As text, it stays the same from one answer to the next, and so the shapes are not drawn again.
  const inserted = JSON.stringify(view.inserted);
  return useMemo(() => {
    const origins = new Map<string, Origin>();
    for (const figure of figures ?? []) {
      const source = figure.source ? cellId(figure.source) : (figure.formula ?? "");
      origins.set(figure.id, { ...standings[standingOf(figure)], source, id: figure.id });
    }
    for (const [link, source] of Object.entries<string>(JSON.parse(inserted) ?? {})) {
      origins.set(link, { tone: "green", words: "New link", source });
    }
    return origins;
  }, [figures, inserted]);
}

function Workbench({ editor, view }: { editor: Editor; view: View }): JSX.Element {
  const [panel, setPanel] = useState("design");
  const origins = useOrigins(view);
  const underlined = editor.underlining.value;
  const tones = useMemo(
    () => new Map(underlined ? [...origins].map(([link, { tone }]) => [link, tone]) : []),
    [origins, underlined],
  );
  const open = view.comments.filter(({ resolved }) => !resolved).length;
  const onKeyDown = (event: KeyboardEvent): void => {
    const inField = event.target instanceof Element && event.target.matches("textarea, [type=number]");
    const act = inField || editor.held.peek() ? undefined : historyKey(editor, event);
    if (!act) return;
    event.preventDefault();
    act();
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls in it
    <div class="card visual-workbench" onKeyDown={onKeyDown}>
      <Toolbar editor={editor} />
      <Stage editor={editor} look={view.look} tones={tones} />
      <div class="visual-tabs">
        <Segmented
          label="Panel"
          value={panel}
          onChange={setPanel}
          choices={[
            ["design", "Design"],
            ["layers", "Layers"],
            ["comments", open ? `Comments (${open})` : "Comments"],
          ]}
        />
      </div>
      <div class="visual-panel">
        {panel === "design" && <Inspector editor={editor} look={view.look} origins={origins} />}
        {panel === "layers" && <Layers editor={editor} />}
        {panel === "comments" && <Comments editor={editor} />}
      </div>
      <p class="unseen" role="status">
        {editor.said}
      </p>
    </div>
  );
}

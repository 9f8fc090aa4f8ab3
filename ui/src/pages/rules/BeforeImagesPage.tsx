import { ArchiveRestore, CheckCheck } from "lucide-preact";
import type { JSX } from "preact";
import { useAction, useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { route, setQuery } from "../../app/router";
import { count, number, sentence, when } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { Dialog, DialogButtons, showDialog } from "../../components/Dialog";
import { Segmented } from "../../components/Fields";
import { FileName } from "../../components/FileName";
import { Badge, Card, Empty, Page, type Tone } from "../../components/Layout";
import { ErrorNote, Loaded } from "../../components/Status";
import { Section } from "../../documents/Proposal";
import { ownerCall } from "../../owner/call";
import { decide } from "../../owner/decide";
import { Limits } from "./Limits";

type Image = Schema["ListedImage"];

const pageSize = 50;

export function BeforeImagesPage(): JSX.Element {
  const { view = "", from = "" } = route.value.query;
  const offset = Math.max(Number.parseInt(from, 10) || 0, 0);
  const query = useQuery("before_images", { unseen: view === "unseen", offset, limit: pageSize }, { follow: "state" });
  const views = [
    ["", "All"],
    ["unseen", `Needs you (${number(query.data?.unseen ?? 0)})`],
  ] as const;
  return (
    <Page
      title="Before-images"
      lead="What changed while agents worked, and the way back. Restoring keeps the present file too."
    >
      <div class="row spread">
        <Segmented label="Show" value={view} choices={views} onChange={(next) => setQuery({ view: next, from: "" })} />
        {query.data && offset === 0 && <MarkSeen list={query.data} />}
      </div>
      <Loaded query={query}>{(list) => <Images list={list} offset={offset} filtered={view !== ""} />}</Loaded>
    </Page>
  );
}

function MarkSeen({ list }: { list: Schema["ImageList"] }): JSX.Element | null {
  const action = useAction();
  if (list.unseen === 0) return null;
  // Only up to what is on the page, so that a change which arrives meanwhile is still reported.
  const through = list.before_images[0]?.id;
  return (
    <>
      <Button
        icon={CheckCheck}
        busy={action.busy}
        onClick={() => action.run(() => ownerCall("before_images_seen", { through }))}
      >
        Mark as seen
      </Button>
      <ErrorNote error={action.error} />
    </>
  );
}

interface ImagesProps {
  list: Schema["ImageList"];
  offset: number;
  filtered: boolean;
}

function Images({ list, offset, filtered }: ImagesProps): JSX.Element {
  const { before_images: images, total, retention } = list;
  const turnTo = (next: number): void => setQuery({ from: next > 0 ? String(next) : "" });
  return (
    <>
      <Limits limits={list.limits} />
      {images.length === 0 ? (
        <Empty icon={ArchiveRestore} title={filtered ? "Nothing here needs you" : "No file has changed yet"}>
          When an agent’s tool changes a file of this project, the earlier version is kept here.
        </Empty>
      ) : (
        <Card flush>
          <ul class="rows">
            {images.map((image) => (
              <Row key={image.id} image={image} />
            ))}
          </ul>
        </Card>
      )}
      {(offset > 0 || total > pageSize) && (
        <div class="row">
          <Button disabled={offset === 0} onClick={() => turnTo(offset - pageSize)}>
            Newer
          </Button>
          <Button disabled={offset + pageSize >= total} onClick={() => turnTo(offset + pageSize)}>
            Older
          </Button>
          <span class="muted">{count(total, "change")} in all</span>
        </div>
      )}
      <p class="muted">
        They are kept for {retention.days} days, or {retention.guarded_days} for managed, protected and source files, up
        to {number(retention.bytes / 2 ** 30)} GB. What .gitignore skips has none.
      </p>
    </>
  );
}

function look({ outcome, author, class: kind, change }: Image): [Tone, string] {
  if (outcome === "put_back") return ["green", "Put back"];
  if (outcome === "not_put_back") return ["red", "Not put back"];
  if (outcome !== "kept") return ["amber", "Left alone"];
  if (author === "unknown") return ["purple", "Author unknown"];
  if (kind === "source" && change !== "created") return ["amber", "Source edited"];
  return ["grey", { created: "New", deleted: "Removed" }[change] ?? "Changed"];
}

function Row({ image }: { image: Image }): JSX.Element {
  const action = useAction();
  const [tone, words] = look(image);
  const compare = async (): Promise<void> => {
    const { sections } = await ownerCall("before_image_diff", { id: image.id });
    const choice = await showDialog<Choice>((close) => <Comparison image={image} sections={sections} close={close} />);
    if (choice) await decide(await ownerCall("restore_before_images", { ids: [image.id], ...choice }), "Restore");
  };
  return (
    <li class="row">
      <span class="row-label">
        <Badge tone={tone}>{words}</Badge>
      </span>
      <div class="grow">
        <FileName file={image.file} />
        <p class="muted">
          {sentence(image.says)} {when(image.at)}
        </p>
      </div>
      {image.proposal && (
        <Link kind="quiet" to={{ page: "releases", item: image.proposal }}>
          See the proposal
        </Link>
      )}
      {!image.lost && (
        <Button busy={action.busy} onClick={() => action.run(compare)}>
          Compare<span class="unseen"> {image.file}</span>
        </Button>
      )}
      <ErrorNote error={action.error} />
    </li>
  );
}

type Choice = Pick<Schema["ImageRestore"], "whole_call" | "after">;

interface ComparisonProps {
  image: Image;
  sections: Schema["Section"][];
  close: (choice?: Choice) => void;
}

function Comparison({ image, sections, close }: ComparisonProps): JSX.Element {
  return (
    <Dialog title={image.file} wide onClose={close}>
      <p class="muted">{sentence(image.says)}</p>
      {sections.map((section, i) => (
        <Section key={i} section={section} />
      ))}
      <DialogButtons>
        {image.outcome === "put_back" ? (
          <Button onClick={() => close({ after: true })}>Use the version that was put aside…</Button>
        ) : (
          <>
            {image.author === "agent" && (
              <Button onClick={() => close({ whole_call: true })}>Undo the whole tool call…</Button>
            )}
            <Button kind="primary" onClick={() => close({})}>
              Restore the earlier version…
            </Button>
          </>
        )}
      </DialogButtons>
    </Dialog>
  );
}

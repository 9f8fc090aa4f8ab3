// The review room. Its address may name a file, a waiting release, a figure, what to show and the view.
import { FileSearch } from "lucide-preact";
import type { JSX } from "preact";
import { useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { route, setQuery } from "../../app/router";
import { capital, count, number } from "../../app/words";
import { Link } from "../../components/Button";
import { type Choices, Select } from "../../components/Fields";
import { Empty, Notice, Page } from "../../components/Layout";
import { ErrorNote, Loaded } from "../../components/Status";
import { Room } from "./Room";
import "./review.css";

type List = Schema["ReviewList"];

export function ReviewPage(): JSX.Element {
  const list = useQuery("review_list", {});
  const { query } = route.value;
  const release = list.data?.releases.find(({ id }) => id === query.release);
  const files = list.data ? filesOf(list.data, release) : [];
  const [file = ""] = files.find(([name]) => name === query.file) ?? files[0] ?? [];
  const releases = (list.data?.releases ?? []).map(({ id, summary }) => [id, capital(summary)] as const);
  const gone = query.release && !release && !list.outdated;
  const pickers = files.length > 0 && (
    <div class="row ends review-pickers">
      <Select label="Document" value={file} choices={files} onChange={(to) => setQuery({ file: to, figure: "" })} />
      {releases.length > 0 && (
        <Select
          label="Compare with"
          value={release?.id ?? ""}
          choices={[["", "What the sources say today"], ...releases]}
          onChange={(to) => setQuery({ release: to })}
        />
      )}
      {release && (
        <Link kind="primary" to={{ page: "releases", item: release.id }}>
          Go to approval
        </Link>
      )}
    </div>
  );
  return (
    <Page title="Review room" actions={pickers} wide>
      <Loaded query={list}>
        {({ problems }) => (
          <>
            {gone && (
              <Notice tone="grey">
                That release no longer waits, or changes no document. This is the project as it is now.
              </Notice>
            )}
            {problems
              .filter((problem) => problem.file === query.file || !file)
              .map((problem) => (
                <ErrorNote key={problem.file} error={{ message: problem.message ?? "", hint: problem.hint ?? "" }} />
              ))}
            {file ? (
              <Document file={file} release={release?.id} />
            ) : (
              <Empty icon={FileSearch} title="There is no document to review">
                Put a Word or PowerPoint file in the project's folder, and it appears here with its figures marked.
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** The documents of the release, or else all of them, with those that are out of date first. */
function filesOf({ documents }: List, release?: Schema["ReviewRelease"]): Choices {
  if (release) return release.files.map((file) => [file, file]);
  return documents
    .toSorted((a, b) => Number(b.stale > 0) - Number(a.stale > 0))
    .map(({ file, figures, stale }) => [
      file,
      `${file} (${stale > 0 ? `${number(stale)} out of date` : count(figures, "figure")})`,
    ]);
}

function Document(input: Schema["ReviewInput"]): JSX.Element {
  return (
    <Loaded query={useQuery("review_document", input)}>
      {(view) => (
        <>
          {view.removed && <Notice tone="amber">This release removes {input.file}.</Notice>}
          {!view.now && <Notice tone="blue">This release makes {input.file}. There is no such file yet.</Notice>}
          <Room key={`${input.file} ${input.release}`} input={input} view={view} />
        </>
      )}
    </Loaded>
  );
}

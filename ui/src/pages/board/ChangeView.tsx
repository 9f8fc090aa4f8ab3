import { GitCompareArrows } from "lucide-preact";
import type { JSX } from "preact";
import { useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { count, sentence } from "../../app/words";
import { Diff } from "../../components/Diff";
import { Badge, Empty, Notice } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { Loaded } from "../../components/Status";
import { Sentences } from "./Requirements";
import { withoutNames } from "./Tests";

export function ChangeView(): JSX.Element {
  return (
    <Loaded query={useQuery("board_change", {}, { follow: "state" })}>{(change) => <Change {...change} />}</Loaded>
  );
}

function Change({ base, files, notes }: Schema["CodeChange"]): JSX.Element {
  if (!base.ok) {
    return (
      <Empty icon={GitCompareArrows} title="There is nothing to compare with">
        {sentence(base.reason ?? "")}
      </Empty>
    );
  }
  if (files.length === 0) return <Empty icon={GitCompareArrows} title={`Nothing differs from ${base.ref}`} />;
  return (
    <>
      <p class="muted">
        {count(files.length, "file")} changed since the branch parted from {base.ref}, at{" "}
        <code>{base.commit?.slice(0, 8)}</code>. What is not committed yet is included.
      </p>
      {notes.length > 0 && (
        <Notice tone="amber">
          <Sentences items={notes} />
        </Notice>
      )}
      <Paged items={files} step={20}>
        {(shown) => shown.map((file) => <ChangedFile key={file.file} file={file} />)}
      </Paged>
    </>
  );
}

function ChangedFile({ file }: { file: Schema["CodeFile"] }): JSX.Element {
  return (
    <details class="board-code" open={!file.test && !file.untracked}>
      <summary>
        <code>{file.file}</code>
        {file.test && <Badge tone="purple">Test</Badge>}
        {file.untracked && <Badge tone="amber">Untracked</Badge>}
        <span class="board-lines">
          <span class="green">+{file.added}</span> <span class="red">−{file.removed}</span>
        </span>
      </summary>
      {file.diff ? (
        <Diff text={withoutNames(file.diff)} />
      ) : (
        <p class="card-body muted">{file.binary ? "It is not text." : "There are no lines to show."}</p>
      )}
    </details>
  );
}

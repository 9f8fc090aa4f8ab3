import { File, FileX } from "lucide-preact";
import type { JSX } from "preact";
import { useQuery } from "../../api/query";
import { when } from "../../app/words";
import { Link } from "../../components/Button";
import { FileName } from "../../components/FileName";
import { Badge } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { Blocks } from "./DocumentView";
import { SheetTable } from "./SheetView";
import { type Deliverable, statusOf } from "./words";

export function Gallery({ files }: { files: Deliverable[] }): JSX.Element {
  return (
    <Paged items={files} step={24}>
      {(shown) => (
        <ul class="made-gallery">
          {shown.map((file) => (
            <li key={file.file}>
              <Link class="card" to={{ page: "made", item: file.file }}>
                <div class="made-thumbnail" aria-hidden="true">
                  <Thumbnail file={file} />
                </div>
                <div class="made-caption">
                  <FileName file={file.file} />
                  <small>{when(file.at)}</small>
                  <Badge tone={statusOf(file).tone}>{statusOf(file).words}</Badge>
                </div>
              </Link>
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}

function Thumbnail({ file: { file, status } }: { file: Deliverable }): JSX.Element | null {
  const missing = status === "missing";
  const { data, error } = useQuery("made_preview", missing ? null : { file, small: true }, { follow: "state" });
  if (missing || error) return <FileX size={36} strokeWidth={1.25} />;
  if (!data) return <div class="skeleton" />;
  const [sheet, section] = [data.sheets?.[0], data.document?.sections[0]];
  if (data.image) return <img src={data.image} alt="" />;
  if (sheet) return <SheetTable sheet={sheet} />;
  if (data.document && section) {
    return (
      <div class={`made-prose made-${data.kind}`}>
        <Blocks document={data.document} section={section} />
      </div>
    );
  }
  return data.text ? <pre>{data.text.slice(0, 1500)}</pre> : <File size={36} strokeWidth={1.25} />;
}

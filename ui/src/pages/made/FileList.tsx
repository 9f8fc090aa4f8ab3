import { ChevronRight } from "lucide-preact";
import type { JSX } from "preact";
import { count, when } from "../../app/words";
import { Link } from "../../components/Button";
import { Checkbox } from "../../components/Fields";
import { FileName } from "../../components/FileName";
import { Badge, Card } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { type Deliverable, deed, size, statusOf } from "./words";

interface FileListProps {
  files: Deliverable[];
  ticked: ReadonlySet<string>;
  onTick: (file: string, on: boolean) => void;
  onTickAll: (on: boolean) => void;
}

export function FileList({ files, ticked, onTick, onTickAll }: FileListProps): JSX.Element {
  return (
    <Card flush>
      <div class="made-head">
        <Checkbox checked={files.every(({ file }) => ticked.has(file))} onChange={onTickAll}>
          Choose all ({count(files.length, "file")})
        </Checkbox>
      </div>
      <Paged items={files}>
        {(shown) => (
          <ul class="made-list">
            {shown.map((file) => (
              <li key={file.file}>
                <Checkbox
                  label={`Choose ${file.file}`}
                  checked={ticked.has(file.file)}
                  onChange={(on) => onTick(file.file, on)}
                />
                <Link to={{ page: "made", item: file.file }}>
                  <span class="grow">
                    <FileName file={file.file} />
                    {file.note && <span class="made-note">{file.note}</span>}
                    <small>
                      {deed(file)} · {when(file.at)}
                      {file.status !== "missing" && ` · ${size(file.size)}`}
                    </small>
                  </span>
                  <Badge tone={statusOf(file).tone}>{statusOf(file).words}</Badge>
                  <ChevronRight size={18} aria-hidden="true" />
                </Link>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

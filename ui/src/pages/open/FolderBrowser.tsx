import { ArrowUp, Folder, Link2 } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useAction, useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { baseName, count } from "../../app/words";
import { Button } from "../../components/Button";
import { Form, TextField } from "../../components/Fields";
import { FileName } from "../../components/FileName";
import { ErrorNote, Loading } from "../../components/Status";

interface ChooserProps {
  choose: (path: string) => Promise<void>;
}

/** Browses this machine's folders. A page cannot learn a path from the browser's own picker. */
export function FolderBrowser({ choose }: ChooserProps): JSX.Element {
  const [path, setPath] = useState("");
  const [typed, setTyped] = useState("");
  // The last folder that opened stays in view while the next is read, or is refused.
  const [folder, setFolder] = useState<Schema["FolderView"]>();
  const list = useRef<HTMLUListElement>(null);
  const { data, error } = useQuery("folders", { path }, { project: "" });
  useEffect(() => {
    if (!data) return;
    setFolder(data);
    setTyped(data.path);
  }, [data]);
  const enter = (next: string): void => {
    setPath(next);
    list.current?.focus();
  };
  return (
    <>
      <Form class="row ends" onSubmit={() => setPath(typed)}>
        <Button
          icon={ArrowUp}
          label="Go to the folder above"
          disabled={!folder?.parent}
          onClick={() => setPath(folder?.parent ?? "")}
        />
        <TextField label="Folder" bare placeholder="Type or paste a path" value={typed} onChange={setTyped} />
        <Button submit>Go</Button>
      </Form>
      <ErrorNote error={error} />
      {!folder && !error && <Loading />}
      {folder && (
        <>
          <div class="row">
            {folder.places.map((place) => (
              <Button key={place.path} kind="quiet" icon={Folder} onClick={() => setPath(place.path)}>
                {place.name}
              </Button>
            ))}
          </div>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the list scrolls */}
          <ul ref={list} class="folder-list" aria-label={`In ${baseName(folder.path)}`} tabIndex={0}>
            {[...folder.sources, ...folder.documents].slice(0, 200).map((file) => (
              <li key={file} class="folder-file">
                <FileName file={file} />
              </li>
            ))}
            {folder.folders.slice(0, mostFolders).map((inner) => (
              <li key={inner.path}>
                <button type="button" onClick={() => enter(inner.path)}>
                  <Folder size={15} aria-hidden="true" /> {inner.name}
                </button>
              </li>
            ))}
            {folder.folders.length > mostFolders && (
              <li class="folder-file muted">There are more folders: type the one that you want above.</li>
            )}
            {folder.folders.length + folder.documents.length + folder.sources.length === 0 && (
              <li class="folder-file muted">No folder, document or workbook is here.</li>
            )}
          </ul>
          <Choice key={folder.path} folder={folder} choose={choose} />
        </>
      )}
    </>
  );
}

const mostFolders = 1000;

function Choice({ folder, choose }: ChooserProps & { folder: Schema["FolderView"] }): JSX.Element {
  const action = useAction();
  const counts = [
    folder.documents.length > 0 && count(folder.documents.length, "document"),
    folder.sources.length > 0 && count(folder.sources.length, "workbook"),
  ].filter(Boolean);
  const found = counts.length > 0 ? `${counts.join(" and ")} here` : "No document is in this folder itself";
  return (
    <>
      <ErrorNote error={action.error} />
      <div class="row spread">
        <p class="muted">
          {folder.project
            ? folder.project === folder.path
              ? "This folder is a project already."
              : `This is part of the project ${baseName(folder.project)}. To use this folder alone, first close that project in its Settings.`
            : `${found}. Folders inside it are read too. No document is changed.`}
        </p>
        <Button
          kind="primary"
          icon={Link2}
          busy={action.busy}
          onClick={() => action.run(() => choose(folder.project || folder.path))}
        >
          {folder.project ? "Open the project" : `Find links in ${baseName(folder.path)}`}
        </Button>
      </div>
    </>
  );
}

/** For a page that is not the owner's, and so may not list this machine's folders. */
export function TypedFolder({ choose }: ChooserProps): JSX.Element {
  const [path, setPath] = useState("");
  const action = useAction();
  return (
    <>
      <Form class="row ends" onSubmit={() => action.run(() => choose(path.trim()))}>
        <TextField label="Folder" value={path} onChange={setPath} />
        <Button kind="primary" icon={Link2} submit busy={action.busy} disabled={!path.trim()}>
          Find links
        </Button>
      </Form>
      <ErrorNote error={action.error} />
    </>
  );
}

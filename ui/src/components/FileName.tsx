import { File, FileSpreadsheet, FileText, FolderOpen, type LucideIcon, Presentation, Shapes } from "lucide-preact";
import type { JSX } from "preact";
import { call } from "../api/client";
import { failureOf } from "../api/failure";
import { isOwner } from "../api/session";
import { plainHint, sentence } from "../app/words";
import { Button } from "./Button";
import { toast } from "./Toast";

const icons: [RegExp, LucideIcon, string][] = [
  [/\.do[ct][xm]?$/i, FileText, "word"],
  [/\.p(pt|ot|ps)[xm]?$/i, Presentation, "deck"],
  [/\.(xl[st][xmb]?|[ct]sv)$/i, FileSpreadsheet, "sheet"],
  [/\.scene\.json$/i, Shapes, "visual"],
];

export function FileName({ file }: { file: string }): JSX.Element {
  const [, Icon, kind] = icons.find(([ending]) => ending.test(file)) ?? [undefined, File, ""];
  return (
    <span class={`file-name ${kind}`}>
      <Icon size={15} aria-hidden="true" />
      <span>{file}</span>
    </span>
  );
}

/** Shows a file of the project in the file manager; "" is the project's folder. */
export function RevealButton({ file, words }: { file: string; words?: boolean }): JSX.Element | null {
  if (!isOwner()) return null;
  const reveal = (): Promise<unknown> =>
    call("reveal", { file }).catch((thrown) => {
      const { message, hint } = failureOf(thrown);
      toast(`${sentence(message)} ${plainHint(hint)}`);
    });
  return words ? (
    <Button icon={FolderOpen} onClick={reveal}>
      {file ? "Show in its folder" : "Open the folder"}
    </Button>
  ) : (
    <Button kind="quiet" icon={FolderOpen} label={`Show ${file} in its folder`} onClick={reveal} />
  );
}

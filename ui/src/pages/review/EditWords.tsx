// Changing words: finding them by keyboard, and staging the change.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { call } from "../../api/client";
import { useAction } from "../../api/query";
import { setQuery } from "../../app/router";
import { count } from "../../app/words";
import { Button } from "../../components/Button";
import { Dialog, showDialog } from "../../components/Dialog";
import { Form, TextField } from "../../components/Fields";
import { ErrorNote } from "../../components/Status";
import { toast } from "../../components/Toast";
import { Sentence } from "../../documents/Sentence";
import { inContext, length, slideOf, textOf, type Version, type Words } from "./version";

interface EditWordsProps {
  version: Version;
  words: Words;
  onStaged: () => void;
}

export function EditWords({ version, words, onStaged }: EditWordsProps): JSX.Element {
  const old = textOf(version, words);
  const [text, setText] = useState(old);
  const action = useAction();
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // Taking the focus would end a selection that is still being made, or is about to be copied.
    if (getSelection()?.isCollapsed === false) return;
    const input = box.current?.querySelector("input");
    input?.focus({ preventScroll: true });
    input?.select();
  }, []);
  const stage = (): Promise<void> =>
    action.run(async () => {
      const { part, index } = version.paragraphs[words.paragraph] ?? {};
      const place = { file: version.file, part, paragraph: index, offset: words.start };
      const { release } = await call("edit", { ...place, old, new: text });
      toast("The edit is staged. Nothing is written until you approve it.");
      onStaged();
      setQuery({ file: version.file, release: release?.id ?? "", show: "after" });
    });
  return (
    <div ref={box}>
      <Form onSubmit={stage}>
        <Sentence {...inContext(version, words)} />
        <TextField
          label="New words"
          value={text}
          onChange={setText}
          help="Only these words change. A linked figure is changed through its cell."
        />
        <ErrorNote error={action.error} />
        <div class="row">
          <Button kind="primary" submit busy={action.busy} disabled={text === old}>
            Stage the edit
          </Button>
        </div>
      </Form>
    </div>
  );
}

/** Asks which words to change, for someone who cannot or would rather not select them. */
export function findWords(version: Version): Promise<Words | undefined> {
  return showDialog<Words>((close) => <FindWords version={version} close={close} />);
}

function occurrences(version: Version, wanted: string): Words[] {
  if (!wanted) return [];
  const pattern = new RegExp(wanted.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+"), "giu");
  return [...version.sectionByParagraph.keys()].flatMap((paragraph) => {
    const text = version.paragraphs[paragraph]?.text ?? "";
    return [...text.matchAll(pattern)].map((found) => {
      const start = length(text.slice(0, found.index));
      return { paragraph, start, end: start + length(found[0]) };
    });
  });
}

function FindWords({ version, close }: { version: Version; close: (words?: Words) => void }): JSX.Element {
  const [wanted, setWanted] = useState("");
  const found = useMemo(() => occurrences(version, wanted.trim()), [version, wanted]);
  const most = 30;
  const told =
    found.length > most ? `${count(found.length, "place")}; type more to narrow them` : count(found.length, "place");
  return (
    <Dialog title="Change words" onClose={close}>
      <Form onSubmit={() => found.length === 1 && close(found[0])}>
        <TextField
          label="Words to change"
          value={wanted}
          onChange={setWanted}
          autofocus
          help={<span role="status">{wanted.trim() ? told : "Type them as they stand, then choose the place."}</span>}
        />
      </Form>
      {found.length > 0 && (
        <ul class="card rows links">
          {found.slice(0, most).map((words) => (
            <li key={`${words.paragraph} ${words.start}`}>
              <button type="button" onClick={() => close(words)}>
                <span class="grow">
                  <Sentence {...inContext(version, words)} />
                  {slideOf(version, words.paragraph) > 0 && <small>Slide {slideOf(version, words.paragraph)}</small>}
                </span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </Dialog>
  );
}

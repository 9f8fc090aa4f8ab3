import { Check, Send } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { useAction } from "../../api/query";
import type { Schema } from "../../api/types";
import { count, when } from "../../app/words";
import { Button } from "../../components/Button";
import { Form, TextField } from "../../components/Fields";
import { Badge } from "../../components/Layout";
import { ErrorNote } from "../../components/Status";
import { quoted } from "./actions";
import type { Editor } from "./editor";

export function Comments({ editor }: { editor: Editor }): JSX.Element {
  const [text, setText] = useState("");
  const action = useAction();
  const selected = editor.selected.value;
  const send = (): Promise<void> =>
    action.run(async () => {
      await call("comment_on_page", { file: editor.file, nodes: selected.map(({ id }) => id), text });
      setText((typed) => (typed === text ? "" : typed)); // more may have been typed meanwhile
    });
  return (
    <>
      <Form class="visual-section" onSubmit={send}>
        <TextField
          label="Comment for the agent"
          help={`About ${selected.length > 0 ? quoted(selected) : "the whole page"}. The agent is given it with your next message.`}
          lines={3}
          value={text}
          onChange={setText}
        />
        <ErrorNote error={action.error} />
        <Button icon={Send} submit busy={action.busy} disabled={!text.trim()}>
          Send
        </Button>
      </Form>
      {editor.view.value?.comments.map((comment) => (
        <Comment key={comment.id} editor={editor} comment={comment} />
      ))}
    </>
  );
}

function Comment({ editor, comment }: { editor: Editor; comment: Schema["PageComment"] }): JSX.Element {
  const action = useAction();
  const { id, text, nodes, at, reply, resolved } = comment;
  const close = (): Promise<void> => action.run(() => call("resolve_comment", { id }));
  return (
    <article class="visual-section">
      <p class="row spread">
        <small>{when(at)}</small>
        <Badge tone={resolved ? "green" : "blue"}>{resolved ? "Done" : "Open"}</Badge>
      </p>
      <p class="lines">{text}</p>
      {reply && <p class="visual-reply lines">{reply}</p>}
      <ErrorNote error={action.error} />
      <div class="row">
        {nodes.length > 0 && (
          <Button kind="quiet" onClick={() => editor.select(nodes)}>
            Show {count(nodes.length, "shape")}
          </Button>
        )}
        {!resolved && (
          <Button kind="quiet" icon={Check} busy={action.busy} onClick={close}>
            Mark as done
          </Button>
        )}
      </div>
    </article>
  );
}

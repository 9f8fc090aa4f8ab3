import { Lock, X } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { useAction, useQuery } from "../../api/query";
import type { Input, Schema } from "../../api/types";
import { count } from "../../app/words";
import { Button } from "../../components/Button";
import { Form, TextField } from "../../components/Fields";
import { FileName } from "../../components/FileName";
import { Badge, Card, Page } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { ErrorNote, Loaded } from "../../components/Status";
import { decide } from "../../owner/decide";
import { Limits } from "./Limits";
import "./rules.css";

type RuleBook = Schema["RuleBook"];

async function change(rules: Input<"propose_rules">, verb: string): Promise<void> {
  await decide(await call("propose_rules", rules), verb);
}

export function RulesPage(): JSX.Element {
  return (
    <Page
      title="Rules"
      lead="An agent cannot change a managed or protected file. If it finds a way, the file is put back and its version waits for you."
    >
      <Loaded query={useQuery("rules", {}, { follow: "state" })}>
        {(book) => (
          <>
            <Limits limits={book.limits} />
            <Patterns book={book} />
            <BulkRemovals asks={book.ask_before_bulk_removal} />
            <GuardedFiles book={book} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Patterns({ book }: { book: RuleBook }): JSX.Element {
  const action = useAction();
  const [typed, setTyped] = useState("");
  const protect = async (): Promise<void> => {
    await change({ protect: [typed] }, "Protect it");
    setTyped("");
  };
  return (
    <Card title="Protected files">
      {book.protected.length === 0 && <p class="muted">You have no pattern of your own.</p>}
      <ul class="patterns">
        {book.protected.map((pattern) => (
          <li key={pattern}>
            <code>{pattern}</code>
            <Button
              kind="quiet"
              icon={X}
              label={`Stop protecting ${pattern}`}
              disabled={action.busy}
              onClick={() => action.run(() => change({ unprotect: [pattern] }, "Stop protecting it"))}
            />
          </li>
        ))}
      </ul>
      <Form class="row ends" onSubmit={() => typed.trim() && action.run(protect)}>
        <TextField label="File, folder or pattern" value={typed} onChange={setTyped} placeholder="contracts/" />
        <Button kind="primary" submit busy={action.busy} disabled={!typed.trim()}>
          Protect
        </Button>
      </Form>
      <ErrorNote error={action.error} />
      <p class="muted">
        A name such as <code>*.pem</code> counts in every folder. One with a slash, such as <code>contracts/</code>,
        starts from the project’s folder. These are always protected:
      </p>
      <ul class="patterns fixed">
        {book.always.map((pattern) => (
          <li key={pattern}>
            <Lock size={13} aria-hidden="true" />
            <code>{pattern}</code>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function BulkRemovals({ asks }: { asks: boolean }): JSX.Element {
  const action = useAction();
  const verb = asks ? "Stop asking" : "Ask me first";
  return (
    <Card
      title="Bulk removals"
      actions={<Badge tone={asks ? "green" : "amber"}>{asks ? "You are asked" : "Allowed"}</Badge>}
    >
      <div class="row">
        <p class="grow">
          {asks
            ? "The agent’s chat asks you before it removes a folder, or five or more files."
            : "An agent may remove folders without asking."}{" "}
          Before-images are kept either way.
        </p>
        <Button busy={action.busy} onClick={() => action.run(() => change({ ask_before_bulk_removal: !asks }, verb))}>
          {verb}…
        </Button>
      </div>
      <ErrorNote error={action.error} />
    </Card>
  );
}

function GuardedFiles({ book }: { book: RuleBook }): JSX.Element {
  const files = [
    ...book.managed_files.map((file) => ({ file, managed: true })),
    // Nobody needs to be told of each of git's sample hooks.
    ...book.protected_files
      .filter((file) => !/^\.git\/.*\.sample$/.test(file))
      .map((file) => ({ file, managed: false })),
  ];
  return (
    <Card title={`${count(files.length, "file")} that an agent may not change`} flush>
      <Paged items={files}>
        {(shown) => (
          <ul class="rows">
            {shown.map(({ file, managed }) => (
              <li key={file} class="row">
                <span class="grow">
                  <FileName file={file} />
                </span>
                <Badge tone={managed ? "blue" : "purple"}>{managed ? "Managed" : "Protected"}</Badge>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

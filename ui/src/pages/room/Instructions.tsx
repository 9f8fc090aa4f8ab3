import type { JSX } from "preact";
import { useAction } from "../../api/query";
import type { Schema } from "../../api/types";
import { sentence, when } from "../../app/words";
import { Button } from "../../components/Button";
import { Dialog, showDialog } from "../../components/Dialog";
import { FileName } from "../../components/FileName";
import { Badge, Card } from "../../components/Layout";
import { ErrorNote } from "../../components/Status";
import type { Look } from "../../documents/status";
import { ownerCall } from "../../owner/call";
import { decide } from "../../owner/decide";

type Instruction = Schema["RoomInstruction"];

const unauthorised: Look = { tone: "grey", words: "Not authorised" };
const looks: Record<string, Look> = {
  authorised: { tone: "green", words: "Authorised" },
  changed: { tone: "amber", words: "Edited since" },
  unreadable: { tone: "red", words: "Cannot be read" },
};

export function Instructions({ files }: { files: Instruction[] }): JSX.Element {
  return (
    <Card title="Instructions" flush>
      {files.length === 0 && (
        <p class="room-none">
          Put standing instructions in tieout.md in the project’s folder, or ask the agent to propose some. AGENTS.md,
          CLAUDE.md and workroom.md are found too.
        </p>
      )}
      <ul class="rows">
        {files.map((file) => (
          <InstructionRow key={file.file} instruction={file} />
        ))}
      </ul>
    </Card>
  );
}

function story({ file, state, by, at = "", problem = "" }: Instruction): string {
  if (state === "unreadable") return sentence(problem);
  if (state === "authorised") return `This exact text, by ${by}, ${when(at)}.`;
  const withheld = state === "changed" ? "The edit withdrew it." : "tieout does not show it to the agent.";
  return /^(AGENTS|CLAUDE)/.test(file) ? `${withheld} The agent’s own program may still read it.` : withheld;
}

function InstructionRow({ instruction }: { instruction: Instruction }): JSX.Element {
  const { file, state, text } = instruction;
  const action = useAction();
  const look = looks[state] ?? unauthorised;
  const ask = (name: "authorise_instructions" | "withdraw_instructions", verb: string): Promise<void> =>
    action.run(async () => decide(await ownerCall(name, { file }), verb));
  const read = (): unknown =>
    showDialog((close) => (
      <Dialog title={file} wide onClose={close}>
        <pre class="room-text">{text}</pre>
      </Dialog>
    ));
  return (
    <li class="row">
      <div class="grow">
        <p class="row">
          <FileName file={file} /> <Badge tone={look.tone}>{look.words}</Badge>
        </p>
        <small>{story(instruction)}</small>
      </div>
      {state === "authorised" && (
        <div>
          <Button kind="quiet" label={`Read ${file}`} onClick={read}>
            Read
          </Button>
          <Button kind="quiet" label={`Withdraw ${file}`} onClick={() => ask("withdraw_instructions", "Withdraw")}>
            Withdraw
          </Button>
        </div>
      )}
      {(state === "changed" || state === "not_authorised") && (
        <Button label={`Read and authorise ${file}`} onClick={() => ask("authorise_instructions", "Authorise")}>
          Read and authorise
        </Button>
      )}
      <ErrorNote error={action.error} />
    </li>
  );
}

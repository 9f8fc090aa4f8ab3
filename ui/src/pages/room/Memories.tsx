import { Archive, Pencil, Plus } from "lucide-preact";
import type { JSX } from "preact";
import { useAction } from "../../api/query";
import type { Schema } from "../../api/types";
import { capital, count, when } from "../../app/words";
import { Button } from "../../components/Button";
import { Badge, Card, type Tone } from "../../components/Layout";
import { ErrorNote } from "../../components/Status";
import { ownerCall } from "../../owner/call";
import { decide } from "../../owner/decide";
import { editMemory } from "./MemoryDialog";

type Memory = Schema["RoomMemory"];

const tones: Record<string, Tone> = { fact: "grey", preference: "purple", correction: "amber" };

export function Memories({ memories, withheld }: { memories: Memory[]; withheld: boolean }): JSX.Element {
  const inUse = memories.filter((memory) => !memory.retired);
  const retired = memories.filter((memory) => memory.retired);
  const add = (
    <Button kind="quiet" icon={Plus} onClick={() => editMemory()}>
      Add a memory
    </Button>
  );
  return (
    <Card title="Memory" flush actions={add}>
      {inUse.length === 0 && (
        <p class="room-none">
          Nothing is remembered yet. An agent proposes what it has learned, and is given it each turn only once you
          approve.
        </p>
      )}
      <ul class="rows">
        {inUse.map((memory) => (
          <MemoryRow key={memory.id} memory={memory} leftOut={!withheld && !memory.each_turn} />
        ))}
      </ul>
      {retired.length > 0 && (
        <details class="room-retired">
          <summary>{count(retired.length, "retired memory", "retired memories")}</summary>
          <ul class="room-earlier">
            {retired.map((memory) => (
              <li key={memory.id}>
                {memory.text}
                <small>Retired {when(memory.retired ?? "")}</small>
                <Earlier wordings={memory.earlier} />
              </li>
            ))}
          </ul>
        </details>
      )}
    </Card>
  );
}

function MemoryRow({ memory, leftOut }: { memory: Memory; leftOut: boolean }): JSX.Element {
  const action = useAction();
  const retire = (): Promise<void> =>
    action.run(async () => decide(await ownerCall("retire_memory", { id: memory.id }), "Retire"));
  const name = memory.text.slice(0, 40);
  return (
    <li class="room-row">
      <div class="stack tight">
        <p>
          <Badge tone={tones[memory.kind] ?? "grey"}>{capital(memory.kind)}</Badge> {memory.text}
        </p>
        <small>
          From: {memory.origin} · approved by {memory.approved_by}, {when(memory.at)}
        </small>
        {leftOut && <small>It does not fit in each turn, so the agent reads it only when it asks.</small>}
        <Earlier wordings={memory.earlier} />
        <ErrorNote error={action.error} />
      </div>
      <div class="room-tools">
        <Button kind="quiet" icon={Pencil} label={`Edit “${name}”`} onClick={() => editMemory(memory)} />
        <Button kind="quiet" icon={Archive} label={`Retire “${name}”`} onClick={retire} />
      </div>
    </li>
  );
}

function Earlier({ wordings }: { wordings: Schema["RoomWording"][] }): JSX.Element | null {
  if (wordings.length === 0) return null;
  return (
    <details>
      <summary>{count(wordings.length, "earlier wording")}</summary>
      <ul class="room-earlier">
        {wordings.map((wording, i) => (
          <li key={i}>
            {wording.text}
            <small>
              {wording.by}, {when(wording.at)}
            </small>
          </li>
        ))}
      </ul>
    </details>
  );
}

import { Users } from "lucide-preact";
import type { JSX } from "preact";
import { useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { capital, when } from "../../app/words";
import { Link } from "../../components/Button";
import { FileName } from "../../components/FileName";
import { Badge, Card, Empty, Facts, type Tone } from "../../components/Layout";
import { Paged } from "../../components/Paged";

type Member = Schema["RoomMember"];

const tones: Record<string, Tone> = { running: "blue", completed: "green", unknown: "grey", interrupted: "amber" };
const hosts: Record<string, string> = { hermes: "Hermes", claude: "Claude Code" };

export function Crew({ crew }: { crew: Member[] }): JSX.Element {
  const made = useQuery("made", crew.length > 0 ? {} : null, { follow: "state" }).data;
  const listed = new Set(made?.files.map(({ file }) => file));
  if (crew.length === 0) {
    return (
      <Empty icon={Users} title="No sub-agent has worked here">
        When an agent hands part of its task to another, that one is listed here with the files that it wrote.
      </Empty>
    );
  }
  return (
    <Paged items={crew} step={20}>
      {(shown) => shown.map((member) => <MemberCard key={member.id} member={member} listed={listed} />)}
    </Paged>
  );
}

function duration(seconds: number): string {
  if (seconds < 1) return "under a second";
  return seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

function MemberCard({ member, listed }: { member: Member; listed: ReadonlySet<string> }): JSX.Element {
  const { role, status, host, started, seconds, goal, summary, files } = member;
  const standing = (
    <>
      <span class="muted">
        {hosts[host] ?? host} · {when(started)}
        {seconds > 0 && ` · ${duration(seconds)}`}
      </span>
      <Badge tone={tones[status] ?? "red"}>{status === "unknown" ? "End not reported" : capital(status)}</Badge>
    </>
  );
  const written = (
    <Paged items={files} step={12} manual>
      {(shown) => (
        <ul class="stack tight">
          {shown.map((file) => (
            <Written key={file.file} written={file} linked={listed.has(file.file)} />
          ))}
        </ul>
      )}
    </Paged>
  );
  return (
    // Hermes calls every sub-agent that may not delegate a "leaf", which says nothing to a reader.
    <Card title={role && role !== "leaf" ? capital(role) : "Sub-agent"} actions={standing}>
      <Facts
        pairs={[
          ["Was asked to", goal],
          ["Says that it did", summary],
          ["Was seen to write", files.length > 0 ? written : "No file"],
        ]}
      />
    </Card>
  );
}

function Written({ written, linked }: { written: Schema["RoomWritten"]; linked: boolean }): JSX.Element {
  const name = <FileName file={written.file} />;
  return (
    <li class="row">
      {linked ? <Link to={{ page: "made", item: written.file }}>{name}</Link> : name}
      <span class="muted">
        {written.change}
        {written.uncertain && ", unless by another call that ran meanwhile"}
      </span>
      {written.put_back && <Badge tone="amber">Put back</Badge>}
    </li>
  );
}

import type { JSX } from "preact";
import { useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { setQuery } from "../../app/router";
import { when } from "../../app/words";
import { Diff } from "../../components/Diff";
import { Badge, Card } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { Loaded } from "../../components/Status";

export type Version = Schema["RoomVersion"];

function versionName({ from, tool, release }: Version): string {
  if (from === "agent") return `Written by an agent with ${tool}`;
  if (from === "release") return `Written by release ${release}`;
  return from === "before" ? "Before the first change" : "Saved outside any tool call";
}

export function VersionsCard({ versions, shown }: { versions: Version[]; shown?: Version }): JSX.Element | null {
  if (versions.length === 0) return null;
  return (
    <Card title="Versions" flush>
      <Paged items={versions} step={8} manual>
        {(some) => (
          <ul class="rows links">
            {some.map((version, i) => (
              <li key={i}>
                <button
                  type="button"
                  aria-current={version === shown}
                  onClick={() =>
                    setQuery(version.present ? { version: "", view: "" } : { version: version.sha256, view: "changes" })
                  }
                >
                  <span class="grow">
                    {versionName(version)}
                    <small>
                      {version.at && `${when(version.at)} · `}
                      <code>{version.sha256.slice(0, 8)}</code>
                      {!version.kept && " · no longer kept"}
                    </small>
                  </span>
                  <span class="row">
                    {version.approved && <Badge tone="green">Approved</Badge>}
                    {version.present && <Badge tone="grey">Present</Badge>}
                  </span>
                </button>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

export function Difference({ file, version }: { file: string; version: Version }): JSX.Element {
  const query = useQuery("made_diff", { file, version: version.sha256 }, { follow: "state" });
  const from = version.approved ? "the approved version" : `version ${version.sha256.slice(0, 8)}`;
  return (
    <Loaded query={query}>
      {({ lines, caveats }) => (
        <Card title={`From ${from} to now`}>
          {lines && <Diff text={lines} />}
          {!lines && caveats.length === 0 && <p class="muted">There is no difference.</p>}
          {caveats.map((caveat) => (
            <small key={caveat}>{caveat}</small>
          ))}
        </Card>
      )}
    </Loaded>
  );
}

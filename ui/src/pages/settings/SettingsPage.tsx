import { Power, Stethoscope } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { type Query, useAction, useQuery } from "../../api/query";
import { quit } from "../../api/session";
import { framed } from "../../api/transport";
import type { Schema } from "../../api/types";
import { useProject, useProjects } from "../../app/projects";
import { route } from "../../app/router";
import { theme } from "../../app/theme";
import { capital, sentence } from "../../app/words";
import { Button } from "../../components/Button";
import { Segmented } from "../../components/Fields";
import { RevealButton } from "../../components/FileName";
import { Badge, Card, Facts, Page } from "../../components/Layout";
import { ErrorNote, Loaded } from "../../components/Status";
import { KeysSection } from "../keys/KeysSection";
import { useOwnerKeys, useProtection } from "../keys/queries";
import { CloseProject } from "./CloseProject";
import { ProjectSettings } from "./ProjectSettings";

export function SettingsPage(): JSX.Element {
  const version = useQuery("version", {}, { project: "" });
  const settings = useQuery("settings", route.value.project ? {} : null);
  const also = [useProjects(), useOwnerKeys(), useProtection(), settings];
  return (
    <Page title="Settings">
      <Loaded query={version} also={also}>
        {(build) => <Cards version={build.version} settings={settings} />}
      </Loaded>
    </Page>
  );
}

function Cards({ version, settings }: { version: string; settings: Query<Schema["ProjectEditable"]> }): JSX.Element {
  const project = useProject();
  return (
    <>
      {project && (
        <Card
          title={`This project: ${project.name}`}
          actions={settings.error && <RevealButton file="tieout.toml" words />}
        >
          <Loaded query={settings}>{(saved) => <ProjectSettings saved={saved} />}</Loaded>
        </Card>
      )}
      <KeysSection />
      <Card title="Appearance">
        <Segmented
          label="Theme"
          value={theme.value}
          onChange={(to) => {
            theme.value = to;
          }}
          choices={[
            ["", "As the system"],
            ["light", "Light"],
            ["dark", "Dark"],
          ]}
        />
      </Card>
      {project && <CloseProject name={project.name} />}
      <About version={version} />
    </>
  );
}

function About({ version }: { version: string }): JSX.Element {
  const [health, setHealth] = useState<Schema["Health"]>();
  const action = useAction();
  const actions = (
    <>
      <Button
        icon={Stethoscope}
        busy={action.busy}
        onClick={() => action.run(async () => setHealth(await call("doctor", {})))}
      >
        Run the self-test
      </Button>
      {!framed && (
        <Button icon={Power} onClick={quit}>
          Quit tieout
        </Button>
      )}
    </>
  );
  return (
    <Card title={`tieout ${version}`} actions={actions}>
      <p class="muted">It runs on this machine, and uses no network, account or model.</p>
      <ErrorNote error={action.error} />
      {health && (
        <Facts
          pairs={[
            ...health.checks.map(({ name, ok, detail }): [string, JSX.Element] => [
              capital(name),
              <>
                <Badge tone={ok ? "green" : "red"}>{ok ? "Good" : "Failed"}</Badge> {sentence(detail)}
              </>,
            ]),
            ["Protection", sentence(`${health.protection.level}: ${health.protection.detail}`)],
            ["State is kept in", health.home],
            ...Object.entries(health.programs ?? {}).map(([name, path]): [string, string] => [
              name,
              path || "Not installed",
            ]),
          ]}
        />
      )}
    </Card>
  );
}

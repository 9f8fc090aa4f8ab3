import { Power, Stethoscope } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { useAction, useQuery } from "../../api/query";
import { quit } from "../../api/session";
import { framed } from "../../api/transport";
import type { Schema } from "../../api/types";
import { useProject } from "../../app/projects";
import { theme } from "../../app/theme";
import { capital, sentence } from "../../app/words";
import { Button } from "../../components/Button";
import { Segmented } from "../../components/Fields";
import { RevealButton } from "../../components/FileName";
import { Badge, Card, Facts, Page } from "../../components/Layout";
import { ErrorNote, Loaded } from "../../components/Status";
import { KeysSection } from "../keys/KeysSection";
import { CloseProject } from "./CloseProject";
import { ProjectSettings } from "./ProjectSettings";

export function SettingsPage(): JSX.Element {
  const project = useProject();
  const settings = useQuery("settings", project ? {} : null);
  return (
    <Page title="Settings">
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
      <About />
    </Page>
  );
}

function About(): JSX.Element {
  const version = useQuery("version", {}, { project: "" }).data?.version ?? "";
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

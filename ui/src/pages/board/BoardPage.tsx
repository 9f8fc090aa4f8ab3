import "./board.css";
import { ClipboardCheck, FileDown, FileUp } from "lucide-preact";
import type { JSX } from "preact";
import { call } from "../../api/client";
import { useAction, useQuery } from "../../api/query";
import { useProject } from "../../app/projects";
import { route, setQuery } from "../../app/router";
import { count, when } from "../../app/words";
import { Button } from "../../components/Button";
import { showDialog } from "../../components/Dialog";
import { Segmented } from "../../components/Fields";
import { Empty, Page } from "../../components/Layout";
import { ErrorNote, Loaded } from "../../components/Status";
import { toast } from "../../components/Toast";
import { ownerCall } from "../../owner/call";
import type { Board } from "./answers";
import { ChangeView } from "./ChangeView";
import { ImportDialog } from "./ImportDialog";
import { RequirementPage } from "./RequirementPage";
import { Requirements } from "./Requirements";
import { RunsView } from "./RunsView";

const title = "Requirements board";

const views = [
  ["", "Requirements"],
  ["change", "Change under review"],
  ["runs", "Runs"],
] as const;

export function BoardPage(): JSX.Element {
  const project = useProject();
  const query = useQuery("board", project?.board ? {} : null, { follow: "state" });
  const exporting = useAction();
  const { item, query: chosen } = route.value;
  const board = query.data;
  if (project && !project.board) return <NoBoard />;
  if (board && item) return <RequirementPage board={board} id={item} />;

  const exportReport = async (): Promise<void> => toast(`Wrote ${(await call("board_export", {})).path}`);
  const actions = board && (
    <>
      <Button icon={FileUp} onClick={() => showDialog((close) => <ImportDialog board={board} close={close} />)}>
        Import a report
      </Button>
      <Button icon={FileDown} busy={exporting.busy} onClick={() => exporting.run(exportReport)}>
        Export
      </Button>
    </>
  );
  const view = chosen.view ?? "";
  return (
    <Page title={title} lead={board && describe(board)} actions={actions}>
      <ErrorNote error={exporting.error} />
      <Loaded query={query}>
        {(loaded) => (
          <>
            <Segmented label="View" value={view} choices={views} onChange={(to) => setQuery({ view: to })} />
            {view === "change" ? <ChangeView /> : view === "runs" ? <RunsView /> : <Requirements board={loaded} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function describe({ summary, criteria_file, branch, code, latest_run }: Board): string {
  const run = latest_run ? `last run ${when(latest_run.imported_at)}` : "no run yet";
  const where = `${count(summary.requirements, "requirement")} in ${criteria_file}`;
  return [where, branch && `branch ${branch}`, count(code.tracked_files, "tracked file"), run]
    .filter(Boolean)
    .join(" · ");
}

function NoBoard(): JSX.Element {
  const action = useAction();
  const draft = (
    <Button kind="primary" busy={action.busy} onClick={() => action.run(() => ownerCall("board_init", { here: true }))}>
      Draft a board
    </Button>
  );
  return (
    <Page title={title}>
      <Empty icon={ClipboardCheck} title="This project has no board" actions={draft}>
        A board shows which of a codebase’s requirements were tested, on which code, and who signed them off. Drafting
        one adds syw.toml and a list of requirements to this folder.
      </Empty>
      <ErrorNote error={action.error} />
    </Page>
  );
}

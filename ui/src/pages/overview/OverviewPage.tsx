import "./overview.css";
import { CalendarArrowUp, FileQuestion, Link2 } from "lucide-preact";
import type { JSX } from "preact";
import { call } from "../../api/client";
import { useAction, useQuery } from "../../api/query";
import { useInbox, useProject, useProjects } from "../../app/projects";
import { count } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { RevealButton } from "../../components/FileName";
import { Empty, Notice, Page } from "../../components/Layout";
import { ErrorNote, Loaded } from "../../components/Status";
import { toast } from "../../components/Toast";
import { FindingControls } from "../../documents/FindingControls";
import { Findings, Problems } from "../../documents/Findings";
import { offerRoll } from "../changes/RollDialog";
import { Files } from "./Files";
import { NextSteps, SampleGuide } from "./NextSteps";
import { Tiles } from "./Tally";

export function OverviewPage(): JSX.Element {
  const project = useProject();
  const overview = useQuery("overview", {});
  const linking = useAction();
  const findLinks = async (): Promise<void> => {
    const linked = await call("link", {});
    toast(`Links are saved for ${count(linked.figures.length, "figure")}.`);
  };
  const actions = (
    <>
      <RevealButton file="" words />
      <Button
        kind={overview.data?.unsaved ? "primary" : "plain"}
        icon={Link2}
        busy={linking.busy}
        onClick={() => linking.run(findLinks)}
      >
        Find links
      </Button>
    </>
  );
  return (
    <Page title={project?.name ?? "Overview"} lead={project?.path} actions={actions}>
      <ErrorNote error={linking.error} />
      {overview.error?.code === "no_project" && (
        <p>
          <Link kind="primary" to={{ project: "", page: "open" }}>
            Find the folder
          </Link>
        </p>
      )}
      <Loaded query={overview} also={[useProjects(), useInbox()]}>
        {(summary) => (
          <>
            <Problems problems={summary.problems} />
            {summary.unsaved && (
              <Notice tone="amber" title="Some links are not saved yet">
                Choose Find links before the workbook changes again, so that tieout can follow them.
              </Notice>
            )}
            {summary.next_period && (
              <Notice
                tone="blue"
                title={`The workbook has ${summary.next_period}`}
                actions={
                  <Button icon={CalendarArrowUp} onClick={offerRoll}>
                    Roll forward
                  </Button>
                }
              >
                Rolling forward prepares that period’s documents from these.
              </Notice>
            )}
            {summary.tally.figures === 0 ? (
              <Empty icon={FileQuestion} title="No figures here yet">
                Put a Word or PowerPoint file in this folder, with the Excel or CSV file that its numbers come from.
              </Empty>
            ) : (
              <>
                <Tiles tally={summary.tally} />
                <NextSteps summary={summary} />
              </>
            )}
            {project?.sample && <SampleGuide />}
            <Findings findings={summary.findings} controls={(finding) => <FindingControls finding={finding} />} />
            <Files files={summary.files} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

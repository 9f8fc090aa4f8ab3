import "./open.css";
import { Sparkles } from "lucide-preact";
import type { JSX } from "preact";
import { call } from "../../api/client";
import { useAction } from "../../api/query";
import { isOwner } from "../../api/session";
import { useProjects } from "../../app/projects";
import { go } from "../../app/router";
import { Button } from "../../components/Button";
import { Card, Page } from "../../components/Layout";
import { ErrorNote } from "../../components/Status";
import { FolderBrowser, TypedFolder } from "./FolderBrowser";

async function findLinks(dir: string): Promise<void> {
  const { project } = await call("link", { dir }, { project: "" });
  go({ project: project.id, page: "overview" });
}

export function OpenPage(): JSX.Element {
  const firstRun = useProjects().data?.projects.length === 0;
  const sample = useAction();
  const makeSample = async (): Promise<void> => findLinks((await call("make_sample", {}, { project: "" })).path);
  return (
    <Page
      title={firstRun ? "Welcome to tieout" : "Add a folder"}
      lead="tieout ties every figure in your Word and PowerPoint files to its Excel cell, and writes only what you approve."
    >
      <Card>
        <div class="row spread">
          <div>
            <h2>Try it on a sample</h2>
            <p class="muted">
              A small workbook, report and deck in tieout’s own storage. None of your files is touched.
            </p>
          </div>
          <Button
            kind={firstRun ? "primary" : "plain"}
            icon={Sparkles}
            busy={sample.busy}
            onClick={() => sample.run(makeSample)}
          >
            Make the sample
          </Button>
        </div>
        <ErrorNote error={sample.error} />
      </Card>
      <Card title="Or choose the folder that holds your workbook and documents">
        {isOwner() ? <FolderBrowser choose={findLinks} /> : <TypedFolder choose={findLinks} />}
      </Card>
    </Page>
  );
}

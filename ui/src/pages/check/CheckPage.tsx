import { FileDown } from "lucide-preact";
import type { JSX } from "preact";
import { useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { capital, count, number, sentence } from "../../app/words";
import { Button } from "../../components/Button";
import { showDialog } from "../../components/Dialog";
import { ExportDialog } from "../../components/ExportDialog";
import { FileName } from "../../components/FileName";
import { Card, Notice, Page } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { Loaded } from "../../components/Status";
import { FindingControls } from "../../documents/FindingControls";
import { Findings, Problems } from "../../documents/Findings";
import { ownerCall } from "../../owner/call";

function exportTieOut(): void {
  const today = new Date().toLocaleDateString("sv"); // which writes 2026-12-30
  const write = async (name: string): Promise<string[]> =>
    (await ownerCall("write_tie_out", { out: [name] })).written ?? [];
  void showDialog((close) => (
    <ExportDialog title="Export the tie-out" suggestedName={`Tie-out ${today}`} write={write} close={close}>
      <p>Every figure with its sentence, its cell and its status, as a workbook and a web page for a reviewer.</p>
    </ExportDialog>
  ));
}

export function CheckPage(): JSX.Element {
  const query = useQuery("check", {});
  const exportButton = (
    <Button icon={FileDown} disabled={!query.data} onClick={exportTieOut}>
      Export the tie-out
    </Button>
  );
  return (
    <Page
      title="Tie-out"
      lead="Each figure against its cell, each total against its parts, and what could not be checked."
      actions={exportButton}
    >
      <Loaded query={query}>
        {(checked) => (
          <>
            <Notice
              tone={checked.ok ? "green" : "red"}
              title={checked.ok ? "Nothing wrong was found" : "The documents do not tie out"}
            >
              {count(checked.agree, "figure agrees with its", "figures agree with their")} source.{" "}
              {count(checked.not_checked.length, "thing")} could not be checked.
            </Notice>
            <Problems problems={checked.problems} />
            <Findings findings={checked.findings} controls={(finding) => <FindingControls finding={finding} />} />
            <NotChecked gaps={checked.not_checked} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function NotChecked({ gaps }: { gaps: Schema["RefreshGap"][] }): JSX.Element | null {
  if (gaps.length === 0) return null;
  return (
    <Card title={`Not checked (${number(gaps.length)})`} flush>
      <Paged items={gaps}>
        {(shown) => (
          <ul class="rows">
            {shown.map((gap, i) => (
              <li key={i} class="row">
                <b class="row-label">{gap.kind === "figure" ? gap.text : capital(gap.kind)}</b>
                <div class="grow">
                  <p>
                    {gap.kind !== "figure" && gap.text && `“${gap.text}”: `}
                    {sentence(gap.reason)}
                  </p>
                  <p class="place">
                    <FileName file={gap.file} /> {gap.where}
                  </p>
                </div>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

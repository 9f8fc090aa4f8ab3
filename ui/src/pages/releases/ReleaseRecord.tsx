import { FileDown } from "lucide-preact";
import type { JSX } from "preact";
import { useQuery } from "../../api/query";
import type { Release } from "../../api/types";
import { count, sentence, when } from "../../app/words";
import { Button } from "../../components/Button";
import { showDialog } from "../../components/Dialog";
import { ExportDialog } from "../../components/ExportDialog";
import { Card, Facts } from "../../components/Layout";
import { Loaded } from "../../components/Status";
import { ownerCall } from "../../owner/call";
import { decider } from "./Decisions";

/** Who approved a release, and what was checked. */
export function ReleaseRecord({ release }: { release: Release }): JSX.Element {
  const query = useQuery("record", { id: release.id });
  const exportButton = query.data && (
    <Button icon={FileDown} onClick={() => showDialog((close) => <ExportRecord release={release} close={close} />)}>
      Export the record
    </Button>
  );
  return (
    <Card title="Record" actions={exportButton}>
      <Loaded query={query}>
        {({ record, fingerprint }) =>
          record && (
            <Facts
              pairs={[
                ["Approved by", decider(record.by)],
                ["When", when(record.at)],
                ["Owner’s fingerprint", fingerprint && <code>{fingerprint}</code>],
                ["Acknowledged", record.acknowledged.length > 0 && count(record.acknowledged.length, "finding")],
                [
                  "Afterwards",
                  `${count(record.checks.agree, "figure")} agreed with the sources; ${count(record.checks.found.length, "finding")}; ${count(record.checks.not_checked.length, "thing")} not checked`,
                ],
                ["Checks", record.checks.ran.map((check) => <p key={check}>{sentence(check)}</p>)],
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}

function ExportRecord({ release, close }: { release: Release; close: () => void }): JSX.Element {
  const name = `Record ${release.id}.json`;
  const write = async (out: string): Promise<string[]> => [
    (await ownerCall("export_record", { id: release.id, out })).written ?? out,
  ];
  return (
    <ExportDialog title="Export the record" suggestedName={name} write={write} close={close}>
      <p>Anyone who has the record and the files can check that these are the files that were approved.</p>
      <p class="muted">
        It names the files, sheets and cells, with their values, the old and new text, the findings and the approver.
      </p>
    </ExportDialog>
  );
}

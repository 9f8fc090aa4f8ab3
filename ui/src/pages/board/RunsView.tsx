import { FlaskConical } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { capital, count, number, when } from "../../app/words";
import { Badge, Card, Empty } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { Loaded } from "../../components/Status";
import { Sentences } from "./Requirements";

export function RunsView(): JSX.Element {
  return (
    <Loaded query={useQuery("board_runs", {}, { follow: "state" })}>
      {({ runs }) =>
        runs.length === 0 ? (
          <Empty icon={FlaskConical} title="No test run yet">
            Each report that is imported is kept here. Runs add up: every test keeps its latest result.
          </Empty>
        ) : (
          <Card flush>
            <Paged items={runs}>
              {(shown) => (
                <ul class="rows">
                  {shown.map((run) => (
                    <Run key={run.run_id} run={run} />
                  ))}
                </ul>
              )}
            </Paged>
          </Card>
        )
      }
    </Loaded>
  );
}

export function RunCounts({ counts }: { counts: Schema["BoardCounts"] }): JSX.Element {
  return (
    <span class="row">
      {counts.fail > 0 && <Badge tone="red">{number(counts.fail)} failed</Badge>}
      {counts.error > 0 && <Badge tone="red">{count(counts.error, "error")}</Badge>}
      {counts.skipped > 0 && <Badge tone="amber">{number(counts.skipped)} skipped</Badge>}
      {counts.pass > 0 && <Badge tone="green">{number(counts.pass)} passed</Badge>}
    </span>
  );
}

function Run({ run }: { run: Schema["BoardRun"] }): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <li class="stack tight">
      <div class="row">
        <span class="grow">
          <b>{when(run.imported_at)}</b>
          <small>{[run.report_path, run.branch, `run ${run.run_id}`].filter(Boolean).join(" · ")}</small>
        </span>
        <RunCounts counts={run.counts} />
        <Badge tone={run.witnessed ? "blue" : "grey"}>{capital(run.provenance)}</Badge>
      </div>
      {run.warnings.length > 0 && (
        <div class="board-warnings">
          <Sentences items={run.warnings} />
        </div>
      )}
      {run.counts.fail + run.counts.error > 0 && (
        <details onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>What failed</summary>
          {open && <Failures id={run.run_id} />}
        </details>
      )}
    </li>
  );
}

function Failures({ id }: { id: string }): JSX.Element {
  return (
    <Loaded query={useQuery("board_run_detail", { run_id: id, failing: true, limit: 100 })}>
      {({ results, total }) => (
        <ul class="stack board-failures">
          {results.map(({ test_id, message }, i) => (
            <li key={i}>
              <code>{test_id}</code>
              <pre class="muted">{message}</pre>
            </li>
          ))}
          {total > results.length && <li class="muted">and {number(total - results.length)} more</li>}
        </ul>
      )}
    </Loaded>
  );
}

import { CalendarPlus, Check, PencilLine } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../api/query";
import type { Schema } from "../../api/types";
import { useWaitingReleases } from "../../app/projects";
import type { Destination } from "../../app/router";
import { count, sentence } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { Card, Notice } from "../../components/Layout";
import { ErrorNote } from "../../components/Status";
import { ownerCall } from "../../owner/call";

interface Step {
  title: string;
  state: string;
  done: boolean;
  button: string;
  to: Destination;
}

function settling({ open_questions: questions, unaccepted }: Schema["Summary"]): Step {
  const title = "Settle the links";
  if (questions > 0) {
    return {
      title,
      state: `${count(questions, "question")} to answer`,
      done: false,
      button: "Answer",
      to: { page: "questions" },
    };
  }
  if (unaccepted > 0) {
    const to = { page: "figures", query: { standing: "unaccepted" } };
    return { title, state: `${count(unaccepted, "calculation")} to accept`, done: false, button: "Look at them", to };
  }
  return { title, state: "No question is open", done: true, button: "See the figures", to: { page: "figures" } };
}

/** The loop, with what each of its steps needs now. */
export function NextSteps({ summary }: { summary: Schema["Summary"] }): JSX.Element {
  const { stale } = summary.tally;
  const [waiting] = useWaitingReleases();
  const steps: Step[] = [
    settling(summary),
    {
      title: "Check the sources",
      state: stale > 0 ? `${count(stale, "figure")} out of date` : "No figure is out of date",
      done: stale === 0,
      button: "See what changes",
      to: { page: "changes" },
    },
    {
      title: "Approve a release",
      state: waiting ? "A release waits for you" : "No release is waiting",
      done: !waiting && stale === 0,
      button: waiting ? "Review it" : "Past releases",
      to: { page: "releases", item: waiting?.id },
    },
    {
      title: "Tie out",
      state: summary.faults > 0 ? `${count(summary.faults, "finding")} to look into` : "Nothing wrong was found",
      done: summary.faults === 0,
      button: "Run the checks",
      to: { page: "check" },
    },
  ];
  const next = waiting ? steps[2] : steps.find((step) => !step.done);
  return (
    <ol class="steps card">
      {steps.map((step, i) => (
        <li key={step.title} class={step.done ? "done" : undefined}>
          <span class="step-mark">{step.done ? <Check size={14} role="img" aria-label="Done" /> : i + 1}</span>
          <b>{step.title}</b>
          <p class="muted">{step.state}</p>
          <Link kind={step === next ? "primary" : "plain"} to={step.to}>
            {step.button}
          </Link>
        </li>
      ))}
    </ol>
  );
}

export function SampleGuide(): JSX.Element {
  const action = useAction();
  const [told, setTold] = useState<{ story: string; nextQuarter: boolean }>();
  const revise = (nextQuarter: boolean): Promise<void> =>
    action.run(async () => {
      const { story = "" } = await ownerCall("revise_sample", { next_quarter: nextQuarter });
      setTold({ story, nextQuarter });
    });
  return (
    <Card>
      <div class="row spread">
        <div>
          <h2>This is a sample</h2>
          <p class="muted">Change its workbook in Excel, or pretend that something has happened:</p>
        </div>
        <div class="row">
          <Button icon={PencilLine} disabled={action.busy} onClick={() => revise(false)}>
            A late adjustment arrives
          </Button>
          <Button icon={CalendarPlus} disabled={action.busy} onClick={() => revise(true)}>
            Next quarter arrives
          </Button>
        </div>
      </div>
      <ErrorNote error={action.error} />
      {told && (
        <div role="status">
          <Notice
            tone="blue"
            actions={
              <Link kind="primary" to={{ page: "changes" }}>
                {told.nextQuarter ? "Go to Changes, to roll forward" : "See what it reaches"}
              </Link>
            }
          >
            {sentence(told.story)}
          </Notice>
        </div>
      )}
    </Card>
  );
}

// The inbox opens no file, so it cannot know of a workbook that was saved a minute ago. These rows do.
import { ChevronRight } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { useProjects } from "../../app/projects";
import { count } from "../../app/words";
import { Link } from "../../components/Button";
import { Badge, Card } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import type { Look } from "../../documents/status";

/** How each project's documents stand now. They are read one after another, since each may take a while. */
export function Standings(): JSX.Element | null {
  const projects = useProjects().data?.projects.filter(({ board }) => !board) ?? [];
  const [read, setRead] = useState(0);
  if (projects.length === 0) return null;
  return (
    <Card title="How the documents stand" flush>
      <Paged items={projects} step={10} manual>
        {(shown) => (
          <ul class="rows links">
            {shown.map((project, i) => (
              <Standing
                key={project.id}
                project={project}
                due={i <= read}
                onRead={() => setRead((n) => Math.max(n, i + 1))}
              />
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

function looksOf({ tally, faults, unaccepted, next_period }: Schema["Summary"]): Look[] {
  const looks: Look[] = [];
  if (tally.stale > 0) looks.push({ tone: "blue", words: `${count(tally.stale, "figure")} out of date` });
  if (faults > tally.stale) looks.push({ tone: "red", words: "Findings to look into" });
  if (unaccepted > 0) looks.push({ tone: "purple", words: `${count(unaccepted, "calculation")} to accept` });
  if (next_period) looks.push({ tone: "blue", words: `${next_period} is ready to roll` });
  if (looks.length > 0) return looks;
  return [
    tally.in_step > 0
      ? { tone: "green", words: "Nothing wrong was found" }
      : { tone: "grey", words: "No linked figure" },
  ];
}

interface StandingProps {
  project: Schema["KnownProject"];
  due: boolean;
  onRead: () => void;
}

function Standing({ project, due, onRead }: StandingProps): JSX.Element {
  const { data, error } = useQuery("overview", due ? {} : null, { project: project.id });
  useEffect(() => void ((data || error) && onRead()), [data, error, onRead]);
  const looks: Look[] = data
    ? looksOf(data)
    : [error ? { tone: "red", words: "Cannot be read" } : { tone: "grey", words: "Reading…" }];
  return (
    <li>
      <Link to={{ project: project.id, page: data?.tally.stale ? "changes" : "overview" }}>
        <span class="grow">
          <b>{project.name}</b>
          <small>{project.sample ? "A sample" : project.path}</small>
        </span>
        {looks.map(({ tone, words }) => (
          <Badge key={words} tone={tone}>
            {words}
          </Badge>
        ))}
        <ChevronRight size={18} aria-hidden="true" />
      </Link>
    </li>
  );
}

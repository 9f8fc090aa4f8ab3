import { SearchX } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { useAction, useQuery } from "../../api/query";
import type { Figure } from "../../api/types";
import { route, setQuery } from "../../app/router";
import { cellName, count, number } from "../../app/words";
import { Button } from "../../components/Button";
import { type Choices, choicesOf, Select, TextField } from "../../components/Fields";
import { FileName } from "../../components/FileName";
import { Badge, Card, Empty, Page } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { ErrorNote, Loaded } from "../../components/Status";
import { rule } from "../../documents/FigureActions";
import { standingOf, standings } from "../../documents/status";
import { explain } from "../../documents/WhyDialog";

export function FiguresPage(): JSX.Element {
  return (
    <Page title="Figures" lead="Every number in the documents. Choose one to see where it comes from.">
      <Loaded query={useQuery("figures", {})}>{({ figures }) => <Figures all={figures} />}</Loaded>
    </Page>
  );
}

function standingChoices(all: Figure[], chosen: string): Choices {
  const groups = Map.groupBy(all, standingOf);
  const each = Object.entries(standings).flatMap(([standing, { words }]): Choices => {
    const n = groups.get(standing as keyof typeof standings)?.length ?? 0;
    return n > 0 || standing === chosen ? [[standing, `${words} (${number(n)})`]] : [];
  });
  return [["", "Any status"], ...(chosen.includes(",") ? [[chosen, "Several statuses"] as const] : []), ...each];
}

/** The rulings that are offered for a whole list, when it shows one status. */
const inBulk: Record<string, [action: string, words: string][]> = {
  unaccepted: [["accept", "Accept all"]],
  held: [
    ["accept", "Accept the calculations"],
    ["update", "Update all"],
    ["keep", "Keep all as they are"],
  ],
  mismatch: [
    ["update", "Correct all"],
    ["keep", "Keep all as they are"],
  ],
  unsourced: [["ignore", "Ignore all"]],
};

function Figures({ all }: { all: Figure[] }): JSX.Element {
  const { file = "", standing = "", find = "" } = route.value.query;
  const action = useAction();
  const listed = useMemo(() => {
    const [wanted, words] = [standing.split(","), find.trim().toLowerCase()];
    const says = (figure: Figure): string =>
      `${figure.text} ${figure.sentence ?? ""} ${figure.where} ${sourceOf(figure)}`;
    return all.filter(
      (figure) =>
        (!file || figure.file === file) &&
        (!standing || wanted.includes(standingOf(figure))) &&
        (!words || says(figure).toLowerCase().includes(words)),
    );
  }, [all, file, standing, find]);
  const bulk = inBulk[standing]?.map(([ruling, words]) => {
    const suited = listed.filter((figure) => ruling === "ignore" || figure.actions?.includes(ruling));
    return (
      suited.length > 0 && (
        <Button key={ruling} disabled={action.busy} onClick={() => action.run(() => rule(ruling, suited))}>
          {words} ({number(suited.length)})
        </Button>
      )
    );
  });
  return (
    <>
      <div class="row ends">
        <TextField
          label="Find"
          type="search"
          placeholder="A number, words or a cell"
          value={find}
          onChange={(to) => setQuery({ find: to })}
        />
        <Select
          label="Document"
          value={file}
          onChange={(to) => setQuery({ file: to })}
          choices={choicesOf(
            "All documents",
            all.map((figure) => figure.file),
          )}
        />
        <Select
          label="Status"
          value={standing}
          onChange={(to) => setQuery({ standing: to })}
          choices={standingChoices(all, standing)}
        />
      </div>
      <ErrorNote error={action.error} />
      {listed.length === 0 ? (
        <Empty icon={SearchX} title={all.length > 0 ? "No figure fits that" : "The documents have no figures"} />
      ) : (
        <Card title={count(listed.length, "figure")} actions={bulk} flush>
          <Paged key={`${file} ${standing} ${find}`} items={listed}>
            {(shown) => (
              <ul class="rows links">
                {shown.map((figure) => (
                  <FigureRow key={figure.id} figure={figure} />
                ))}
              </ul>
            )}
          </Paged>
        </Card>
      )}
    </>
  );
}

function sourceOf(figure: Figure): string {
  return figure.source ? cellName(figure.source) : (figure.formula ?? "");
}

function FigureRow({ figure }: { figure: Figure }): JSX.Element {
  const { tone, words } = standings[standingOf(figure)];
  return (
    <li>
      <button type="button" onClick={() => explain(figure.id)}>
        <span class="row-label">
          <b>{figure.text}</b>
          {figure.expected && <small>Its cell says {figure.expected}</small>}
        </span>
        <span class="grow">
          <span class="place">
            <FileName file={figure.file} /> {figure.where}
          </span>
          <small>{sourceOf(figure)}</small>
        </span>
        <Badge tone={tone}>{words}</Badge>
      </button>
    </li>
  );
}

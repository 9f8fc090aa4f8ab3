import { ChevronRight, History } from "lucide-preact";
import type { JSX } from "preact";
import { useQuery } from "../../api/query";
import { route, setQuery } from "../../app/router";
import { capital, when } from "../../app/words";
import { Link } from "../../components/Button";
import { Segmented } from "../../components/Fields";
import { Badge, Card, Empty, Page } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { Loaded } from "../../components/Status";
import { stateTone } from "../../documents/status";
import { Decisions } from "./Decisions";
import { ProposalPage } from "./ProposalPage";

export function ReleasesPage(): JSX.Element {
  const { item, query } = route.value;
  if (item) return <ProposalPage id={item} />;
  const views = (
    <Segmented
      label="Show"
      value={query.view ?? ""}
      onChange={(view) => setQuery({ view })}
      choices={[
        ["", "Releases"],
        ["decisions", "All decisions"],
      ]}
    />
  );
  return (
    <Page
      title="Releases"
      lead="What was written, when and by whom. Every replaced file is kept, so any release can be restored."
      actions={views}
    >
      {query.view === "decisions" ? <Decisions /> : <Releases />}
    </Page>
  );
}

function Releases(): JSX.Element {
  const start = (
    <Link kind="plain" to={{ page: "changes" }}>
      See whether one is needed
    </Link>
  );
  return (
    <Loaded query={useQuery("releases", {})}>
      {({ releases }) =>
        releases.length === 0 ? (
          <Empty icon={History} title="There is no release yet" actions={start} />
        ) : (
          <Card flush>
            <Paged items={releases}>
              {(shown) => (
                <ul class="rows links">
                  {shown.map(({ id, state, summary, created, by, note }) => (
                    <li key={id}>
                      <Link to={{ page: "releases", item: id }}>
                        <span class="row-label">
                          <Badge tone={stateTone(state)}>{capital(state)}</Badge>
                        </span>
                        <span class="grow">
                          <b>{capital(summary)}</b>
                          <small>{[when(created), `prepared by ${by}`, id, note].filter(Boolean).join(" · ")}</small>
                        </span>
                        <ChevronRight size={18} aria-hidden="true" />
                      </Link>
                    </li>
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

import { CheckCheck, ChevronRight, RefreshCw } from "lucide-preact";
import type { JSX } from "preact";
import { refresh } from "../../api/live";
import type { Schema } from "../../api/types";
import { useInbox } from "../../app/projects";
import type { Destination } from "../../app/router";
import { baseName, capital } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { Badge, Card, Empty, Page, type Tone } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { Loaded } from "../../components/Status";
import { Standings } from "./Standings";

interface Kind {
  tone: Tone;
  words: string;
  /** Where an item that is not a proposal is dealt with. */
  to?: Destination;
}

const reported: Destination = { page: "before-images", query: { view: "unseen" } };

const kinds: Record<string, Kind> = {
  problem: { tone: "red", words: "Problem" },
  history: { tone: "red", words: "History altered", to: { page: "releases", query: { view: "decisions" } } },
  interrupted: { tone: "red", words: "Interrupted" },
  watch_failed: { tone: "amber", words: "Schedule failed", to: { page: "changes" } },
  watch_missed: { tone: "amber", words: "Schedule missed", to: { page: "changes" } },
  release: { tone: "blue", words: "Release" },
  links: { tone: "blue", words: "Links" },
  signoff: { tone: "blue", words: "Sign-off" },
  card: { tone: "blue", words: "Card" },
  test_links: { tone: "purple", words: "Test links" },
  board_import: { tone: "blue", words: "Board import" },
  memory: { tone: "blue", words: "Memory", to: { page: "room" } },
  instructions_changed: { tone: "amber", words: "Instructions edited", to: { page: "room" } },
  made: { tone: "blue", words: "Files to review", to: { page: "made" } },
  held: { tone: "amber", words: "Held figures", to: { page: "figures", query: { standing: "held" } } },
  questions: { tone: "purple", words: "Questions", to: { page: "questions" } },
  protection: { tone: "blue", words: "Rules" },
  change_stands: { tone: "red", words: "Changed directly", to: reported },
  source_edited: { tone: "amber", words: "Source edited", to: reported },
  author_unknown: { tone: "purple", words: "Author unknown", to: reported },
  guard_limit: { tone: "grey", words: "No before-image", to: reported },
  missing: { tone: "grey", words: "Folder gone", to: { project: "", page: "open" } },
};

export function InboxPage(): JSX.Element {
  const inbox = useInbox();
  const again = (
    <Button icon={RefreshCw} onClick={refresh}>
      Look again
    </Button>
  );
  return (
    <Page
      title="Needs you"
      lead="Everything that waits for your decision, in all projects, most urgent first."
      actions={again}
    >
      <Loaded query={inbox}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={CheckCheck} title="No decision is waiting">
              Releases to approve, questions about links and whatever an agent proposes will wait here.
            </Empty>
          ) : (
            <Card flush>
              <Paged items={items}>
                {(shown) => (
                  <ul class="rows links">
                    {shown.map((item) => (
                      <Item key={`${item.project.id} ${item.id ?? item.summary}`} item={item} />
                    ))}
                  </ul>
                )}
              </Paged>
            </Card>
          )
        }
      </Loaded>
      {!inbox.awaited && <Standings />}
    </Page>
  );
}

function Item({ item }: { item: Schema["Item"] }): JSX.Element {
  const kind = kinds[item.kind] ?? { tone: "blue", words: capital(item.kind.replaceAll("_", " ")) };
  const to = kind.to ?? (item.id ? { page: "releases", item: item.id } : { page: "overview" });
  return (
    <li>
      <Link to={{ project: item.project.id, ...to }}>
        <span class="row-label">
          <Badge tone={kind.tone}>{kind.words}</Badge>
        </span>
        <span class="grow">
          <b>{capital(item.summary)}</b>
          <small title={item.project.path}>{baseName(item.project.path)}</small>
        </span>
        <ChevronRight size={18} aria-hidden="true" />
      </Link>
    </li>
  );
}

import { ScrollText } from "lucide-preact";
import type { JSX } from "preact";
import type { Schema } from "../../api/types";
import { capital, when } from "../../app/words";
import { Link } from "../../components/Button";
import { Badge, Card, Empty, type Tone } from "../../components/Layout";
import { Paged } from "../../components/Paged";

const tones: Record<string, Tone> = { approved: "green", rejected: "red", proposed: "blue" };

export function Activity({ acts }: { acts: Schema["RoomAct"][] }): JSX.Element {
  if (acts.length === 0) {
    return (
      <Empty icon={ScrollText} title="Nothing has been done in the Room yet">
        Each proposal, decision and added source is listed here, with its author.
      </Empty>
    );
  }
  return (
    <Card flush>
      <Paged items={acts}>
        {(shown) => (
          <ul class="rows">
            {shown.map((act, i) => (
              <li key={i} class="row">
                <span class="room-action">
                  <Badge tone={act.doubt ? "red" : (tones[act.action] ?? "grey")}>
                    {act.doubt ? "Not believed" : capital(act.action)}
                  </Badge>
                </span>
                <div class="grow">
                  <p>{capital(act.what)}</p>
                  <small>
                    {act.by}, {when(act.at)}
                    {act.doubt && ` · this decision ${act.doubt}`}
                  </small>
                </div>
                {act.proposal && (
                  <Link class="room-id" to={{ page: "releases", item: act.proposal }}>
                    {act.proposal}
                  </Link>
                )}
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

import { Eye } from "lucide-preact";
import type { JSX } from "preact";
import { useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { route, setQuery } from "../../app/router";
import { sentence } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { Dialog, showDialog } from "../../components/Dialog";
import { Segmented } from "../../components/Fields";
import { Notice, Page } from "../../components/Layout";
import { Loaded } from "../../components/Status";
import { Activity } from "./Activity";
import { Crew } from "./Crew";
import { Instructions } from "./Instructions";
import { Memories } from "./Memories";
import { Sources } from "./Sources";
import { Waiting } from "./Waiting";
import "./room.css";

export function RoomPage(): JSX.Element {
  const query = useQuery("room", {}, { follow: "state" });
  const room = query.data;
  const view = route.value.query.view ?? "";
  const crew = room?.crew.length ? `Crew (${room.crew.length})` : "Crew";
  return (
    <Page
      title="The Room"
      lead="What agents are told in this project, and who has worked in it. Nothing here can change who approves."
      actions={
        room && (
          <Button icon={Eye} onClick={showBriefing}>
            What the agent is told
          </Button>
        )
      }
    >
      <Segmented
        label="Part of the Room"
        value={view}
        onChange={(chosen) => setQuery({ view: chosen })}
        choices={[
          ["", "Context"],
          ["crew", crew],
          ["activity", "Activity"],
        ]}
      />
      <Loaded query={query}>
        {(shown) => {
          if (view === "crew") return <Crew crew={shown.crew} />;
          return view === "activity" ? <Activity acts={shown.activity} /> : <Context room={shown} />;
        }}
      </Loaded>
    </Page>
  );
}

function Context({ room }: { room: Schema["RoomView"] }): JSX.Element {
  const review = (
    <Link kind="plain" to={{ page: "releases", query: { view: "decisions" } }}>
      Review the history
    </Link>
  );
  return (
    <>
      {room.withheld && (
        <Notice tone="red" title="The agent is given nothing from the Room for now" actions={review}>
          {sentence(room.withheld.message)}
        </Notice>
      )}
      <Waiting proposals={room.waiting} />
      <div class="room-columns">
        <Memories memories={room.memories} withheld={Boolean(room.withheld)} />
        <div class="stack">
          <Instructions files={room.instructions} />
          <Sources sources={room.sources} />
        </div>
      </div>
    </>
  );
}

function showBriefing(): void {
  void showDialog((close) => <Briefing close={close} />);
}

/** It follows the Room, so that it stays what the model is given while it is open. */
function Briefing({ close }: { close: () => void }): JSX.Element {
  const query = useQuery("room", {}, { follow: "state" });
  return (
    <Dialog title="What the agent is told" wide onClose={close}>
      <Loaded query={query}>
        {({ briefing }) => (
          <>
            <p class="muted">
              {briefing
                ? "tieout gives the model exactly this at the start of each turn in this folder."
                : "Nothing yet. Memory that you approve, instructions that you authorise and the sources will be here."}
            </p>
            {briefing && <pre class="room-text">{briefing}</pre>}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

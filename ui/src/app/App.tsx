import { Compass, KeyRound, Power } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { Failure, failureOf } from "../api/failure";
import { watch } from "../api/live";
import { reachable, session } from "../api/session";
import { Link } from "../components/Button";
import { Dialogs } from "../components/Dialog";
import { Empty, Notice, Page } from "../components/Layout";
import { ErrorNote, Loaded } from "../components/Status";
import { Toasts } from "../components/Toast";
import { needsProject, pages } from "../routes";
import { firstPage, useProjects } from "./projects";
import { go, route } from "./router";
import { Brand, Sidebar } from "./Sidebar";
import { capital, sentence } from "./words";

export function App(): JSX.Element | null {
  const now = session.value;
  if (!now) return null;
  return now instanceof Failure ? <SignedOut why={now} /> : <Shell />;
}

function SignedOut({ why }: { why: Failure }): JSX.Element {
  return (
    <main class="signed-out">
      <Brand heading />
      <Empty icon={why.code === "not_signed_in" ? KeyRound : Power} title={capital(why.message)}>
        {sentence(why.hint)}
      </Empty>
    </main>
  );
}

function Shell(): JSX.Element {
  useLayoutEffect(watch, []);
  const { project, page, item } = route.value;
  const place = `${project}/${page}/${item}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new place starts at its top
  useEffect(() => window.scrollTo(0, 0), [place]);
  return (
    <div class="shell">
      <button type="button" class="button primary skip" onClick={() => document.querySelector("h1")?.focus()}>
        Skip to the page
      </button>
      <Sidebar />
      <main>
        {!reachable.value && (
          <div class="banner" role="alert">
            <Notice tone="red" title="tieout is not answering">
              Your files are as they were last written. If it has been closed, start it again.
            </Notice>
          </div>
        )}
        <Contained key={place}>
          <CurrentPage />
        </Contained>
      </main>
      <Dialogs />
      <Toasts />
    </div>
  );
}

/** Keeps a fault in one page from taking the sidebar with it. */
function Contained({ children }: { children: ComponentChildren }): JSX.Element {
  const [thrown] = useErrorBoundary(reportError);
  if (!thrown) return <>{children}</>;
  return (
    <Page title="This page could not be shown">
      <ErrorNote error={failureOf(thrown)} />
    </Page>
  );
}

function CurrentPage(): JSX.Element {
  const { project, page } = route.value;
  const entry = pages.find((candidate) => candidate.page === page);
  if (!page) return <Start />;
  if (entry && (project || !needsProject(entry))) return <entry.component />;
  const home = (
    <Link kind="primary" to={{ page: "inbox" }}>
      Go to Needs you
    </Link>
  );
  return (
    <Page title="Not found">
      <Empty icon={Compass} title="There is no page at this address" actions={home} />
    </Page>
  );
}

/** Goes to the project that tieout was started in, or else to the inbox, or on a first run to the welcome. */
function Start(): JSX.Element {
  const projects = useProjects();
  useEffect(() => {
    if (!projects.data) return;
    const { here = "", projects: known } = projects.data;
    const project = route.value.project || here;
    go({ project, page: project ? firstPage(known, project) : known.length > 0 ? "inbox" : "open" }, { replace: true });
  }, [projects.data]);
  return (
    <div class="page">
      <Loaded query={projects}>{() => null}</Loaded>
    </div>
  );
}

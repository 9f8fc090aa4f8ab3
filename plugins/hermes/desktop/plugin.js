// Code generated from plugins/hermes-ui by "go generate ./internal/tools". DO NOT EDIT.
// Hermes Desktop: a page, a count in the status bar that opens a pane, and a card in the chat.
// An older app refuses a plugin that imports a name which it lacks, so each is looked for on the module.
import * as sdk from "@hermes/plugin-sdk";
import * as React from "react";

/** @typedef {(path: string, body?: object) => Promise<any>} Backend A call of plugin_api.py: a POST if it has a body. */
/** @typedef {{ route?: string, theme?: string, height: string }} FrameProps */

// The frame starts as this, and is then sent the page, which may be longer than an address can be.
const loader = `data:text/html,${encodeURIComponent(`<script>
addEventListener("message", ({ source, data }) => {
  if (source !== parent || data.tieout !== "page") return;
  document.open();
  document.write(data.html);
  document.close();
});
parent.postMessage({ tieout: "loader" }, "*");
</script>`)}`;

/**
 * Makes the component that shows tieout's page, in a frame with no origin, and relays its requests.
 * @param {any} React
 * @param {Backend} backend
 * @param {any} Frame The host's element for a frame.
 */
function framedPage(React, backend, Frame) {
  /** @param {FrameProps} props */
  return function TieoutPage({ route, theme, height }) {
    const frame = React.useRef(null);
    const [ready, setReady] = React.useState(false);
    const [failure, setFailure] = React.useState("");
    /** @param {object} message */
    const tell = (message) => frame.current?.contentWindow?.postMessage(message, "*");

    React.useLayoutEffect(() => {
      /** @param {MessageEvent} event */
      const listen = async ({ source, data }) => {
        if (!source || source !== frame.current?.contentWindow) return;
        if (data?.tieout === "loader") {
          setReady(false);
          const page = await backend("/page").catch((error) => ({ error: String(error) }));
          if (page.html) tell({ tieout: "page", html: page.html });
          else setFailure(page.error);
        } else if (data?.tieout === "ready") {
          setReady(true);
        } else if (data?.tieout === "request") {
          const { id, method, path, headers, body } = data;
          const reply = await backend("/relay", { method, path, headers, body }).catch(() => ({ status: 0 }));
          tell({ tieout: "reply", id, ...reply });
        }
      };
      window.addEventListener("message", listen);
      return () => window.removeEventListener("message", listen);
    }, []);
    React.useEffect(() => void (ready && tell({ tieout: "host", theme })), [ready, theme]);
    React.useEffect(() => void (ready && tell({ tieout: "host", route })), [ready, route]);

    if (failure) {
      return React.createElement(
        "div",
        { role: "alert", style: { padding: 24, maxWidth: 640, textTransform: "none" } },
        React.createElement("p", null, `tieout cannot be shown: ${failure}.`),
        React.createElement(
          "button",
          { type: "button", style: { marginTop: 12, textDecoration: "underline" }, onClick: () => setFailure("") },
          "Try again",
        ),
      );
    }
    return React.createElement(Frame, {
      ref: frame,
      src: loader,
      title: "tieout",
      sandbox: "allow-scripts allow-forms",
      style: { display: "block", width: "100%", height, border: 0, borderRadius: 6 },
    });
  };
}

/** @typedef {{ id: string, path: string }} Project */

const h = React.createElement;
const pagePath = "/tieout";
const pollMilliseconds = 15_000;
const changesOnCard = 6;
const border = "1px solid color-mix(in srgb, currentColor 22%, transparent)";
const faint = { opacity: 0.7, fontSize: "0.85em" };

const useTheme = () => sdk.useTheme?.()?.renderedMode;
const useFolder = () => (sdk.useValue && sdk.host.state?.cwd ? sdk.useValue(sdk.host.state.cwd) : "");

/**
 * Loads something now and then, for as long as it is shown. It is null if that fails, and undefined at first.
 * @template T
 * @param {() => Promise<T>} load
 * @param {string} key
 * @returns {T | null | undefined}
 */
function usePolled(load, key) {
  const [value, setValue] = React.useState(undefined);
  React.useEffect(() => {
    let shown = true;
    const look = async () => {
      const loaded = await load().catch(() => null);
      if (shown) setValue(loaded);
    };
    void look();
    const timer = setInterval(() => document.hidden || look(), pollMilliseconds);
    return () => {
      shown = false;
      clearInterval(timer);
    };
  }, [key]);
  return value;
}

/**
 * @param {Project[]} projects
 * @param {string} folder
 */
function projectOf(projects, folder) {
  /** @param {string} path */
  const plain = (path) => `${path.replaceAll("\\", "/")}/`;
  return projects
    .filter(({ path }) => plain(folder).startsWith(plain(path)))
    .sort((a, b) => b.path.length - a.path.length)[0];
}

/** @param {any} ctx */
function register(ctx) {
  /** @type {import("./frame.js").Backend} */
  const backend = (path, body) => ctx.rest(path, { method: body ? "POST" : "GET", body, timeoutMs: 600_000 });
  const Framed = framedPage(React, backend, sdk.SandboxedFrame ?? "iframe");

  /** Calls an operation, with an agent's role. */
  const call = async (/** @type {string} */ name, input = {}, project = "") => {
    const headers = { "Content-Type": "application/json" };
    const path = `/api/v1/${name}?project=${project}`;
    const reply = await backend("/relay", { method: "POST", path, headers, body: JSON.stringify(input) });
    if (reply.status !== 200) throw new Error(`${name} failed`);
    return reply.body;
  };
  /** @returns {Promise<Project[]>} */
  const projects = async () => (await call("projects")).projects;

  const Page = (/** @type {import("./frame.js").FrameProps} */ props) => h(Framed, { ...props, theme: useTheme() });

  /** The pane shows the project of the chat's folder, or else all that waits. */
  function Pane() {
    const project = projectOf(usePolled(projects, "") ?? [], useFolder() ?? "");
    return h(Page, { route: project ? `/p/${project.id}/overview` : "/inbox", height: "100%" });
  }

  // A pane that is registered is always open, and closing it would switch the plugin off.
  function openPane() {
    if (!sdk.host.openWorkspace) return sdk.host.navigate(pagePath);
    const dock = { pane: "workspace", pos: "right" };
    sdk.host.openWorkspace("tieout", { title: "tieout", dock, minWidth: "26rem", render: () => h(Pane) });
  }

  function Count() {
    const waiting = usePolled(async () => (await call("inbox")).items.length, "");
    const [label, title] =
      waiting === null
        ? ["tieout ?", "tieout is not answering"]
        : [waiting ? `tieout ${waiting}` : "tieout", `Waiting for you: ${waiting ?? 0}`];
    const style = { padding: "0 6px", fontSize: 11, fontWeight: waiting ? 600 : 400 };
    return h("button", { type: "button", title, style, onClick: openPane }, label);
  }

  /** The model wrote the id, so all that the card shows is asked of tieout. */
  async function findProposal(/** @type {string} */ id) {
    for (const project of await projects()) {
      const shown = await call("show", { id }, project.id).catch(() => null);
      const proposal = shown && Object.values(shown).find((part) => part?.id === id);
      if (proposal) return { project, proposal };
    }
    return null;
  }

  function Card(/** @type {{ id: string }} */ { id }) {
    const [open, setOpen] = React.useState(false);
    const found = usePolled(() => findProposal(id), `${id} ${open}`);
    const box = { border, borderRadius: 8, padding: 12, margin: "8px 0", display: "grid", gap: 6 };
    if (!found) return h("div", { style: box }, found === null ? `tieout cannot find ${id}.` : `Looking for ${id}…`);
    const { state, summary, digest, changes = [], findings = [] } = found.proposal;
    const readFirst = findings.filter((/** @type {any} */ finding) => finding.severity === "read_first");
    const change = (/** @type {any} */ c) =>
      h(
        "div",
        null,
        c.action === "update" ? `${c.old} → ${c.new} ` : `${c.old} is ${c.action} `,
        h("span", { style: faint }, `${c.file}, ${c.where}`),
      );
    const details = [
      ...readFirst.map((/** @type {any} */ finding) => h("div", null, h("b", null, "Read first: "), finding.message)),
      ...changes.slice(0, changesOnCard).map(change),
      changes.length > changesOnCard && h("div", { style: faint }, `and ${changes.length - changesOnCard} more`),
    ];
    const button = { border, borderRadius: 6, padding: "4px 12px", justifySelf: "start", cursor: "pointer" };
    return h(
      "section",
      { style: box, "aria-label": `tieout ${id}` },
      h("b", null, summary),
      h("div", { style: faint }, `${id} · ${state} · fingerprint ${digest.slice(0, 12)}`),
      // Deciding happens in tieout's own page, where the owner gives their passphrase.
      ...(open ? [h(Page, { route: `/p/${found.project.id}/releases/${id}`, height: "560px" })] : details),
      h(
        "button",
        { type: "button", style: button, onClick: () => setOpen(!open) },
        open ? "Close" : state === "waiting" ? "Review and approve" : "Open",
      ),
    );
  }

  const card = (/** @type {any} */ { attrs }) =>
    /^[a-z]-[0-9a-f]{10}$/.test(attrs.release) ? h(Card, { id: attrs.release }) : null;
  const contributions = [
    { id: "page", area: sdk.ROUTES_AREA, data: { path: pagePath }, render: () => h(Page, { height: "100%" }) },
    { id: "nav", area: sdk.SIDEBAR_NAV_AREA, data: { path: pagePath, label: "tieout", codicon: "verified" } },
    { id: "count", area: sdk.STATUSBAR_AREAS?.right, render: () => h(Count) },
    { id: "card", area: sdk.TRANSCRIPT_DIRECTIVE_AREA, data: { name: "tieout-release", render: card } },
  ];
  ctx.registerMany(contributions.filter(({ area }) => area));
}

export default { id: "tieout", name: "tieout", register };

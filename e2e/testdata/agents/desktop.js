// A stand-in for Hermes Desktop, written from its SDK's documentation. It runs in the web dashboard, in place of the
// plugin's tab, so React and the plugin's backend are real. It is given the plugin's source and the chat's state.
async (source, cwd, directive) => {
  const { React, fetchJSON } = window.__HERMES_PLUGIN_SDK__;
  const h = React.createElement;
  const registered = {};
  let showPane;
  const modules = {
    react: React,
    "@hermes/plugin-sdk": {
      ROUTES_AREA: "routes",
      SIDEBAR_NAV_AREA: "sidebar.nav",
      STATUSBAR_AREAS: { right: "statusBar.right" },
      TRANSCRIPT_DIRECTIVE_AREA: "transcript.directives",
      SandboxedFrame: React.forwardRef((props, ref) => h("iframe", { ...props, ref })),
      useTheme: () => ({ renderedMode: "dark" }),
      useValue: (atom) => atom.get(),
      host: { state: { cwd: { get: () => cwd } }, openWorkspace: (_, pane) => showPane(pane) },
    },
  };
  window.standIn = modules;
  const address = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  const linked = source.replace(/^(import .* from )"(.*)"/gm, (_, start, name) => {
    const names = Object.keys(modules[name]).filter((key) => key !== "default");
    return `${start}"${address(`export const { ${names} } = standIn["${name}"]`)}"`;
  });
  (await import(address(linked))).default.register({
    registerMany: (all) => all.forEach((one) => (registered[one.area] = one)),
    rest: (path, { method, body }) =>
      fetchJSON(`/api/plugins/tieout${path}`, {
        method,
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(body),
      }),
  });

  const [, name, key, value] = /^::([\w-]+)\{(\w+)="(.*)"\}$/.exec(directive);
  const card = registered["transcript.directives"].data;
  window.__HERMES_PLUGINS__.register("tieout", () => {
    const [pane, setPane] = React.useState();
    const [page, setPage] = React.useState(false);
    showPane = setPane;
    const nav = registered["sidebar.nav"].data;
    const open = () => setPage(nav.path === registered.routes.data.path);
    return h(
      "div",
      { style: { display: "grid", gridTemplateColumns: "1fr 26rem", gap: 16, height: 760, textTransform: "none" } },
      h("div", null, page ? h("div", { style: { height: 700 } }, registered.routes.render()) : [
        h("p", null, "The agent says that a release is waiting."),
        card.name === name && card.render({ attrs: { [key]: value } }),
      ], h("button", { onClick: open }, `Go to ${nav.label}`), registered["statusBar.right"].render()),
      h("div", null, !page && pane?.render()),
    );
  });
  return true;
};

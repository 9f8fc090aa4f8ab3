// The tab in Hermes' web dashboard.
import { framedPage } from "./frame.js";

const { __HERMES_PLUGIN_SDK__: sdk, __HERMES_PLUGINS__: plugins } = /** @type {any} */ (window);

const Page = framedPage(
  sdk.React,
  (path, body) =>
    sdk.fetchJSON(
      `/api/plugins/tieout${path}`,
      body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) },
    ),
  "iframe",
);

/** The dashboard's themes do not say whether they are dark, but light text does. */
function theme() {
  const [red = 0, green = 0, blue = 0] =
    getComputedStyle(document.body)
      .color.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  return red + green + blue > 384 ? "dark" : "light";
}

plugins.register("tieout", () => sdk.React.createElement(Page, { theme: theme(), height: "calc(100dvh - 7rem)" }));

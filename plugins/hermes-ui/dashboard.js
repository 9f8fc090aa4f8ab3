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

/**
 * The dashboard's themes do not say whether they are dark, but light text does.
 * @param {Element} element
 */
function themeAt(element) {
  const [red = 0, green = 0, blue = 0] = (getComputedStyle(element).color.match(/[\d.]+/g) ?? []).map(Number);
  // A mixed colour is given in fractions of one.
  const white = Math.max(red, green, blue) > 1 ? 3 * 255 : 3;
  return red + green + blue > white / 2 ? "dark" : "light";
}

plugins.register("tieout", function Tab() {
  const [box, setBox] = sdk.React.useState(null);
  const page = box && sdk.React.createElement(Page, { theme: themeAt(box), height: "calc(100dvh - 7rem)" });
  return sdk.React.createElement("div", { ref: setBox }, page);
});

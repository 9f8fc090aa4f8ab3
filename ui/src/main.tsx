import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/components.css";
import "./styles/documents.css";
import { render } from "preact";
import { signIn } from "./api/session";
import { connectToHost, framed } from "./api/transport";
import { App } from "./app/App";
import { parse, route } from "./app/router";
import { theme } from "./app/theme";

/** Takes the one-time code out of the address, so that it stays in no history or bookmark. */
function takeCode(): string | undefined {
  const code = /^#code=(\w+)$/.exec(location.hash)?.[1];
  if (code) history.replaceState(null, "", "#/");
  return code;
}

if (framed) {
  connectToHost((news) => {
    theme.value = news.theme ?? theme.value;
    if (news.route !== undefined) route.value = parse(news.route);
  });
}
void signIn(takeCode());
// Pasting a new address into an open tab changes only the fragment, and loads nothing.
window.addEventListener("hashchange", () => {
  const code = takeCode();
  if (code) void signIn(code);
});
render(<App />, document.getElementById("app") ?? document.body);

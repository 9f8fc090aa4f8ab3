import { signal } from "@preact/signals";
import { framed } from "../api/transport";

/** Where the page is: #/p/PROJECT/PAGE/ITEM?QUERY, or #/PAGE outside a project. */
export interface Route {
  project: string;
  page: string;
  item: string;
  query: Record<string, string>;
}

/** A place to go. It stays in the present project unless it names another, or "" for none. */
export type Destination = Pick<Route, "page"> & Partial<Route>;

export function parse(address: string): Route {
  const [path = "", query] = address.replace(/^#?\/?/, "").split("?");
  const parts = path.split("/").map((part) => new URLSearchParams(`p=${part}`).get("p") ?? "");
  const [project = "", page = "", item = ""] = parts[0] === "p" ? parts.slice(1) : ["", ...parts];
  return { project, page, item, query: Object.fromEntries(new URLSearchParams(query)) };
}

export const route = signal<Route>(parse(location.hash.startsWith("#/") ? location.hash : ""));

export function href({ project = route.peek().project, page, item, query }: Destination): string {
  const parts = [...(project ? ["p", project] : []), page, ...(item ? [item] : [])];
  const search = new URLSearchParams(query).toString();
  return `#/${parts.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

export function go(to: Destination, { replace = false } = {}): void {
  const address = href(to);
  if (!framed) history[replace ? "replaceState" : "pushState"](null, "", address);
  route.value = parse(address);
}

/** Changes part of the query, as a filter does, without adding to the history. An empty value removes it. */
export function setQuery(changes: Record<string, string>): void {
  const query = Object.entries({ ...route.peek().query, ...changes }).filter(([, value]) => value);
  go({ ...route.peek(), query: Object.fromEntries(query) }, { replace: true });
}

window.addEventListener("popstate", () => {
  if (location.hash.startsWith("#/")) route.value = parse(location.hash);
});

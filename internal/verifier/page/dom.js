// Builds elements. A string only ever becomes a text node, so nothing in a record can become markup.

/** @typedef {Node | string | null | undefined | false} Content What is empty is left out. */

/** Characters that would hide text or turn it round, so that it reads otherwise than it was signed. */
const deceptive = /[\u202a-\u202e\u2066-\u2069]|[^\P{Cc}\t\n]/gu;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes Never from a record.
 * @param {Content[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return appendAll(element, children);
}

/**
 * Takes a list of any length, which arguments cannot be.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Content[]} children
 */
export function appendAll(parent, children) {
  for (const child of children) {
    if (child) parent.append(typeof child === "string" ? child.replace(deceptive, "\ufffd") : child);
  }
  return parent;
}

/** @param {Content[]} children */
export const stack = (children) => appendAll(el("div", { class: "stack" }), children);

/** @param {string} text */
export const note = (text) => text !== "" && el("small", {}, text);

/** @typedef {"good" | "bad" | "open" | "plain"} Tone */

/**
 * @param {Tone} tone
 * @param {string} text
 */
export const badge = (tone, text) => el("span", { class: "badge", "data-tone": tone }, text);

/** @param {number} n */
export const grouped = (n) => n.toLocaleString("en");

/**
 * @param {number} n
 * @param {string} noun
 */
export const counted = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;

/**
 * @template Item
 * @typedef {object} Column
 * @property {string} title
 * @property {"narrow" | "wide"} [width]
 * @property {(item: Item) => Content[]} show
 */

/** A table starts with this many rows, and is searchable if it has more. */
const firstRows = 25;
const moreRows = 500;

/**
 * Returns a table that lays out only the rows that are asked for. All of them are printed.
 * @template Item
 * @param {string} name
 * @param {Item[]} items
 * @param {Column<Item>[]} columns
 */
export function table(name, items, columns) {
  const body = el("tbody");
  const titles = columns.map(({ title, width }) => el("th", { scope: "col", class: width ?? "" }, title));
  const grid = el("table", { "aria-label": name }, el("thead", {}, el("tr", {}, ...titles)), body);
  const row = (/** @type {Item} */ item) =>
    el("tr", {}, ...columns.map(({ title, show }) => el("td", { "data-title": title }, stack(show(item)))));
  if (items.length <= firstRows) {
    appendAll(body, items.map(row));
    return grid;
  }

  const search = el("input", { type: "search", placeholder: "Search", "aria-label": `Search: ${name}` });
  const status = el("span", { role: "status", tabindex: "-1" });
  const more = el("button", { type: "button" });
  /** @type {string[] | undefined} */
  let texts;
  let matching = items;
  /** @param {number} count */
  function showUpTo(count) {
    while (body.childElementCount > count) body.lastElementChild?.remove();
    appendAll(body, matching.slice(body.childElementCount, count).map(row));
    const shown = body.childElementCount;
    const found = matching === items ? "" : ` that match “${search.value}”`;
    status.textContent = `Showing ${grouped(shown)} of ${grouped(matching.length)}${found}`;
    more.textContent = `Show ${grouped(Math.min(moreRows, matching.length - shown))} more`;
    more.hidden = shown === matching.length;
  }
  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    texts ??= items.map((item) => row(item).textContent.toLowerCase());
    matching = wanted === "" ? items : items.filter((_, index) => texts?.[index].includes(wanted));
    body.replaceChildren();
    showUpTo(firstRows);
  });
  more.addEventListener("click", () => {
    showUpTo(body.childElementCount + moreRows);
    if (more.hidden) status.focus({ preventScroll: true });
  });
  const whole = el("div", { class: "long" }, search, grid, el("p", { class: "rest" }, status, more));
  let onScreen = firstRows;
  whole.addEventListener("beforeprint", () => {
    onScreen = Math.max(firstRows, body.childElementCount);
    showUpTo(matching.length);
  });
  whole.addEventListener("afterprint", () => showUpTo(onScreen));
  showUpTo(firstRows);
  return whole;
}

// Passed on from here, because a listener on the window would keep each old table alive.
for (const type of ["beforeprint", "afterprint"]) {
  addEventListener(type, () => {
    for (const long of document.querySelectorAll(".long")) long.dispatchEvent(new Event(type));
  });
}

// Shows what a record says, whether or not it is true.

import { appendAll, badge, counted, el, grouped, note, stack, table } from "./dom.js";

/** @import { Column, Content, Tone } from "./dom.js" */
/** @import { Cell, Decision, Figure, Finding, Release } from "./record.js" */

/** @type {Map<string, [Tone, string]>} The actions, standings and severities of a record. */
const terms = new Map([
  ["update", ["plain", "Updated"]],
  ["held", ["open", "Held"]],
  ["blocked", ["bad", "Blocked"]],
  ["in_step", ["plain", "Agrees"]],
  ["stale", ["bad", "Out of date"]],
  ["edited", ["open", "Edited by hand"]],
  ["unwritable", ["open", "Could not be written"]],
  ["kept", ["open", "Kept as it was"]],
  ["read_first", ["bad", "Read first"]],
  ["check", ["open", "Check"]],
  ["info", ["plain", "Note"]],
]);

/** @param {string} term */
const termBadge = (term) => badge(...(terms.get(term) ?? ["open", term]));

/** @type {Column<{file: string, where: string}>} */
const whereColumn = { title: "Where", show: ({ file, where }) => [where, note(file)] };

/**
 * Gives a time in UTC, so that a printed page reads the same everywhere.
 * @param {string | number} time
 */
export function formatTime(time) {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return String(time);
  return `${date.toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short", timeZone: "UTC" })} UTC`;
}

/** @type {Intl.NumberFormatOptions} Finer than a document shows a figure, without a ratio's endless digits. */
const precision = { maximumSignificantDigits: 6, maximumFractionDigits: 4, roundingPriority: "morePrecision" };
const plainFormat = new Intl.NumberFormat("en", precision);
const percentFormat = new Intl.NumberFormat("en", { ...precision, style: "percent" });

/**
 * @param {Cell[]} cells
 * @param {string} formula
 * @param {"value" | "change"} values
 */
function showCells(cells, formula, values) {
  const each = cells.map(({ file, sheet, cell, label, value, was, now, percent }) => {
    const format = (/** @type {number | null} */ n) =>
      n === null ? "not found" : (percent ? percentFormat : plainFormat).format(n);
    const figures = values === "value" ? format(value) : was === null ? format(now) : `${format(was)} → ${format(now)}`;
    const address = el("code", { class: "address" }, sheet === "" ? cell : `${sheet}!${cell}`);
    return el("div", {}, address, " ", figures, note(label), note(file));
  });
  return [formula !== "" && el("div", {}, formula), ...each];
}

/** @param {Figure["entered"][number]} entry */
function showEntry({ sheet, cell, text, status, source, excerpt }) {
  const evidence = status === "not_verified" ? "and it is not verified" : `from ${source}: “${excerpt}”`;
  return el("div", {}, `An agent entered ${text} in ${sheet}!${cell}, ${evidence}`);
}

/**
 * @param {string} title
 * @param {Content[]} content
 */
const part = (title, ...content) => el("section", {}, el("h3", {}, title), ...content);

/**
 * @template Item
 * @param {string} title
 * @param {Item[]} items
 * @param {Column<Item>[]} columns
 */
function listing(title, items, columns) {
  if (items.length === 0) return part(title, el("p", { class: "quiet" }, "None."));
  return part(`${title} (${grouped(items.length)})`, table(title, items, columns));
}

/** @param {[string, ...Content[]][]} rows */
const facts = (rows) =>
  appendAll(
    el("dl"),
    rows.flatMap(([term, ...content]) => [el("dt", {}, term), el("dd", {}, ...content)]),
  );

/** @param {Decision} decision */
export function showAccount(decision) {
  const { record } = decision;
  const acknowledged = new Set(decision.acknowledged);
  return [
    showApproval(decision),
    listing("Documents", record.files, [
      { title: "File", show: ({ file }) => [el("b", {}, file)] },
      { title: "SHA-256 as approved", show: ({ sha256 }) => [sha256 ? el("code", {}, sha256) : "Removed"] },
      { title: "SHA-256 before", show: ({ before }) => [before ? el("code", {}, before) : "New file"] },
    ]),
    listing("Sources", record.sources, [
      { title: "File", show: ({ file }) => [el("b", {}, file)] },
      { title: "SHA-256 at the approval", width: "wide", show: ({ sha256 }) => [el("code", {}, sha256)] },
    ]),
    listing("Changes", record.changes, [
      whereColumn,
      {
        title: "Change",
        show: (change) => [
          el("div", {}, el("span", { class: "quiet" }, change.old), " → ", el("b", {}, change.new || "nothing")),
          note(change.sentence && `It read: ${change.sentence}`),
        ],
      },
      { title: "Source", show: ({ cells, formula }) => showCells(cells, formula, "change") },
      { title: "Outcome", width: "narrow", show: ({ action, reason }) => [termBadge(action), note(reason)] },
    ]),
    showFindings("Findings shown to the approver", record.findings, acknowledged),
    showChecks(record),
    showFindings("Findings after the release", record.checks.found, acknowledged),
    listing("Not checked at the approval", record.checks.not_checked, [
      whereColumn,
      { title: "What", show: ({ text, kind }) => [el("b", {}, text), note(kind)] },
      { title: "Why", show: ({ reason }) => [reason] },
    ]),
    listing("Tied figures", record.figures, [
      whereColumn,
      { title: "Figure", width: "narrow", show: ({ text }) => [el("b", {}, text)] },
      { title: "Source", show: (f) => [...showCells(f.cells, f.formula, "value"), ...f.entered.map(showEntry)] },
      { title: "With its source", width: "narrow", show: ({ standing }) => [termBadge(standing)] },
    ]),
    part(
      "How to restore",
      el("p", {}, "The owner can take this release back with ", el("code", {}, record.restore)),
      note("A record does not say whether that has since been done, or whether there is a later release."),
    ),
  ];
}

/** @param {Decision} decision */
function showApproval({ record, summary, by, at, key, acknowledged }) {
  return facts([
    ["Release", el("code", {}, record.release)],
    ["What it does", summary],
    ["Approver", el("b", {}, by.name), ` (${by.assurance}, on ${by.channel})`],
    ["Approved", formatTime(at), note("By the approver's own clock.")],
    ["Signing key", key ? el("code", {}, key) : "None", key && note("Never take the fingerprint from here.")],
    [
      "Acknowledged",
      acknowledged.length > 0 ? `${counted(acknowledged.length, "finding")} marked “read first”` : "Nothing",
    ],
    ["Made by", `${record.tool} (${record.purpose})`],
  ]);
}

/** @param {Release} record */
function showChecks({ checks, figures }) {
  const agreeing = `${grouped(checks.agree)} of ${counted(figures.length, "tied figure")} agreed with their sources.`;
  const ran = checks.ran.map((check) => el("li", {}, check));
  return part("Checks at the approval", el("p", {}, `${agreeing} These checks ran:`), appendAll(el("ul"), ran));
}

/**
 * @param {string} title
 * @param {Finding[]} findings
 * @param {Set<string>} acknowledged
 */
function showFindings(title, findings, acknowledged) {
  return listing(title, findings, [
    {
      title: "Level",
      width: "narrow",
      show: ({ id, severity }) => [termBadge(severity), acknowledged.has(id) && note("Acknowledged")],
    },
    {
      title: "Finding",
      show: (finding) => [
        finding.message,
        quote(finding),
        note(finding.offer.sentence && `Wording offered: ${finding.offer.sentence}`),
        ...showCells(finding.numbers, "", "change"),
        ...finding.sentences.map(quote),
      ],
    },
  ]);
}

/** @param {{file: string, where: string, before: string, after: string}} sentence */
function quote({ file, where, before, after }) {
  const place = note([where, file].filter(Boolean).join(" · "));
  if (before === "" && after === "") return place;
  return el("blockquote", {}, stack([after || before, after && note(before && `It read: ${before}`), place]));
}

// Shows the three answers, and what they rest on.

import { formatTime } from "./account.js";
import { appendAll, badge, counted, el, grouped, note, table } from "./dom.js";
import { countReading } from "./verify.js";

/** @import { Content, Tone } from "./dom.js" */
/** @import { Answer, Examined, FileState } from "./verify.js" */

/** @type {Record<Answer["answer"], [Tone, string]>} One yes proves little, so only all three together turn green. */
const answerLabels = {
  ok: ["plain", "✓ Yes"],
  failed: ["bad", "✕ No"],
  unsigned: ["bad", "✕ Not signed"],
  not_checked: ["open", "Not checked"],
};

/** @type {Record<import("./passage.js").Reading, [Tone, string]>} Gravest first. */
const readingLabels = {
  differs: ["bad", "Now another number"],
  not_found: ["open", "Its words have changed"],
  not_checked: ["open", "Not checked here"],
  same: ["plain", "Reads the same"],
};

/**
 * @param {Tone} tone
 * @param {string} title
 * @param {Content[]} lines
 */
export const banner = (tone, title, ...lines) =>
  el("div", { class: "banner", "data-tone": tone }, el("h2", {}, title), ...lines.map((l) => l && el("p", {}, l)));

/**
 * @param {Examined} examined
 * @param {Answer} signer
 */
export const isVerified = ({ signature, files }, signer) =>
  [signature, files, signer].every(({ answer }) => answer === "ok");

/**
 * @param {Examined} examined
 * @param {Answer} signer
 * @param {string[]} unchecked The names of the files that were added, and that the answers say nothing of.
 */
export function showVerdict(examined, signer, unchecked) {
  const { signature, files, documents, sources, ring, current } = examined;
  const same = documents.filter(({ state }) => state === "same").map(({ file }) => `${file} is as approved.`);
  const sourceNotes = sources
    .filter(({ state }) => state !== "missing")
    .map(
      ({ file, state }) =>
        `The source ${file} ${state === "same" ? "is as it was at" : "has changed since"} the approval.`,
    );
  const signerNotes = [
    `The fingerprint is ${ring?.fingerprint}.`,
    current
      ? "The owner's list of keys lets this approval stand."
      : "Only the owner's exported keys could show a key revoked since.",
  ];
  return [
    showHeadline(examined, signer),
    unchecked.length > 0 &&
      el("p", { class: "caution", "data-tone": "open" }, `Not checked, and not vouched for: ${unchecked.join(", ")}.`),
    el(
      "div",
      { class: "answers", "data-tone": isVerified(examined, signer) ? "good" : "plain" },
      card(
        "Signature",
        "Is the record as it was signed?",
        signature,
        signature.answer === "ok" ? ["Nothing in it has changed."] : [],
      ),
      card(
        "Files",
        "Are these the files that were approved?",
        files,
        signature.answer === "ok" ? [...same, ...sourceNotes] : unsignedFileNotes(examined),
      ),
      card("Signer", "Was it signed by that owner?", signer, signer.answer === "ok" ? signerNotes : []),
    ),
  ];
}

/** @param {Examined} examined */
const unsignedFileNotes = ({ opened }) =>
  opened ? ["They were compared with a record that cannot be trusted, so this proves nothing."] : [];

/**
 * @param {Examined} examined
 * @param {Answer} signer
 */
function showHeadline(examined, signer) {
  const { opened, signature, files, documents } = examined;
  if (opened && isVerified(examined, signer)) {
    const { by, at, record, summary } = opened.decision;
    const isPartial = documents.length < record.files.filter((file) => file.sha256 !== "").length;
    return banner(
      "good",
      "Verified",
      `${by.name} approved ${record.release} on ${formatTime(at)}: ${summary}.`,
      isPartial && `Of its documents, only ${documents[0].file} was checked.`,
    );
  }
  if (signature.answer !== "ok") return banner("bad", "Not verified", "Do not rely on this record.");
  if (signer.answer === "failed") return banner("bad", "Not verified", "Nothing shows that this owner approved it.");
  if (documents.some(({ state }) => state === "changed")) {
    return banner("bad", "Not verified", "A document is not the one that was approved.");
  }
  const steps = [
    files.answer !== "ok" && "add the missing documents",
    signer.answer !== "ok" && "enter the owner's fingerprint",
  ];
  return banner("open", "Not verified yet", `To finish, ${steps.filter(Boolean).join(" and ")}.`);
}

/**
 * @param {string} name
 * @param {string} question
 * @param {Answer} given
 * @param {string[]} notes
 */
function card(name, question, { answer, problems }, notes) {
  const head = el("header", {}, el("h3", {}, name), badge(...answerLabels[answer]));
  return appendAll(el("section", { id: name.toLowerCase(), "data-answer": answer }, head), [
    el("p", { class: "quiet" }, question),
    ...problems.map((problem) => el("p", { class: "problem" }, problem)),
    ...notes.map((text) => el("p", {}, text)),
  ]);
}

/**
 * Says, of a document that has changed, which recorded figures still read the same.
 * @param {FileState} document
 */
export function showReadings({ file, figures }) {
  if (!figures?.length) return null;
  const order = Object.keys(readingLabels);
  const sorted = figures.toSorted((a, b) => order.indexOf(a.reads) - order.indexOf(b.reads));
  const same = grouped(countReading(figures, "same"));
  const unread = countReading(figures, "not_checked");
  return el(
    "section",
    { class: "panel" },
    el("h2", {}, `${file}: ${same} of ${counted(figures.length, "recorded figure")} still read the same`),
    el(
      "p",
      {},
      "Saving a document again in Office is enough to change it. Only the recorded figures were looked for: anything else in it may differ.",
    ),
    unread > 0 &&
      note(
        `This page does not read charts, picture descriptions or workbooks, which hold ${grouped(unread)} of them. The command tieout verify does.`,
      ),
    table("Figures of the changed document", sorted, [
      { title: "Where", width: "wide", show: ({ figure }) => [figure.where] },
      { title: "As approved", show: ({ figure }) => [el("b", {}, figure.text)] },
      { title: "In this file", show: ({ reads }) => [badge(...readingLabels[reads])] },
    ]),
  );
}

/**
 * Says how far what the record says can be believed.
 * @param {Examined} examined
 * @param {Answer} signer
 * @returns {[Tone, string]}
 */
export function trustOf({ signature }, signer) {
  if (signature.answer !== "ok") return ["bad", "Unverified. Anyone could have written what follows."];
  if (signer.answer !== "ok")
    return ["open", "Unverified signer. What follows is signed, but nothing shows that the owner signed it."];
  return ["plain", "What follows is as the owner signed it."];
}

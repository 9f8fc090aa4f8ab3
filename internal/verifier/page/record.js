// What a record says. Follows internal/record/record.go.

import { fromBase64, sha256 } from "./bytes.js";
import { envelopeShape, parseEnvelope } from "./dsse.js";
import { conform, maybeNumber, parseJSON } from "./shape.js";

const placeShape = { file: "", surface: "", where: "" };
const cellShape = {
  file: "",
  sheet: "",
  cell: "",
  label: "",
  value: maybeNumber,
  was: maybeNumber,
  now: maybeNumber,
  percent: false,
};
const findingShape = {
  ...placeShape,
  id: "",
  severity: "",
  message: "",
  before: "",
  after: "",
  numbers: [cellShape],
  offer: { sentence: "" },
  sentences: [{ ...placeShape, before: "", after: "" }],
};
const entryShape = { sheet: "", cell: "", text: "", status: "", source: "", excerpt: "" };
const figureShape = {
  ...placeShape,
  text: "",
  standing: "",
  cells: [cellShape],
  formula: "",
  entered: [entryShape],
  passage: "",
  nth: 0,
};
const recordShape = {
  release: "",
  purpose: "",
  tool: "",
  files: [{ file: "", before: "", sha256: "", parts: "" }],
  sources: [{ file: "", sha256: "" }],
  changes: [{ ...placeShape, old: "", new: "", action: "", reason: "", sentence: "", cells: [cellShape], formula: "" }],
  findings: [findingShape],
  figures: [figureShape],
  checks: {
    ran: [""],
    agree: 0,
    found: [findingShape],
    not_checked: [{ ...placeShape, kind: "", text: "", reason: "" }],
  },
  restore: "",
};
const statementShape = {
  _type: "",
  predicateType: "",
  predicate: {
    verdict: "",
    summary: "",
    acknowledged: [""],
    by: { name: "", channel: "", assurance: "" },
    at: "",
    key: "",
    record: recordShape,
    keys: [envelopeShape],
  },
};

/** @typedef {typeof cellShape} Cell */
/** @typedef {typeof findingShape} Finding */
/** @typedef {typeof figureShape} Figure */
/** @typedef {typeof recordShape} Release */
/** @typedef {typeof statementShape.predicate} Decision */

/**
 * A record taken out of its envelope. Nothing in it has been verified.
 * @typedef {object} Opened
 * @property {import("./dsse.js").Envelope} envelope
 * @property {Decision} decision
 * @property {string} hash That of the payload, by which a revocation lists it.
 */

/**
 * @param {string} text
 * @returns {Promise<Opened>}
 */
export async function openRecord(text) {
  const envelope = parseEnvelope(text);
  const payload = fromBase64(envelope.payload);
  const statement = conform(parseJSON(new TextDecoder("utf-8", { ignoreBOM: true }).decode(payload)), statementShape);
  if (
    envelope.payloadType !== "application/vnd.in-toto+json" ||
    statement._type !== "https://in-toto.io/Statement/v1" ||
    statement.predicateType !== "urn:tieout:decision:1" ||
    statement.predicate.verdict !== "approve" ||
    statement.predicate.record.files.length === 0
  ) {
    throw new Error("it is not about the approval of a release");
  }
  return { envelope, decision: statement.predicate, hash: await sha256(payload) };
}

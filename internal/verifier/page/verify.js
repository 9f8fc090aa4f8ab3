// The three answers. Follows internal/record/verify.go.
//
// It is in two steps, so that typing a fingerprint does not read the files again.

import { decodeText, messageOf } from "./bytes.js";
import { encodeEnvelope } from "./dsse.js";
import { extractRecord, partsDigest } from "./embed.js";
import { alteredFault, fingerprintLength, signatureFault } from "./key.js";
import { bareFingerprint, readExportedKeys, readRing } from "./keyring.js";
import { Package } from "./opc.js";
import { indexPassages, readFigure } from "./passage.js";
import { openRecord } from "./record.js";
import { readPassages } from "./text.js";

/** @import { Ring } from "./keyring.js" */
/** @import { Figure, Opened, Release } from "./record.js" */

/** @typedef {{name: string, data: import("./bytes.js").Bytes, hash: string}} Given A file that the person added. */
/** @typedef {{answer: "ok" | "failed" | "not_checked" | "unsigned", problems: string[]}} Answer */
/** @typedef {{figure: Figure, reads: import("./passage.js").Reading}} FigureState */

/**
 * @typedef {object} FileState
 * @property {string} file
 * @property {"same" | "changed" | "missing"} state
 * @property {string} [problem]
 * @property {FigureState[]} [figures] Set for a document that has changed and can be read.
 */

/**
 * All that can be known without the fingerprint.
 * @typedef {object} Examined
 * @property {Opened | null} opened Null if the record cannot be read.
 * @property {Ring | null} ring The record's keys, if its signature holds.
 * @property {Ring | null} current The owner's exported keys, if they were added.
 * @property {Answer} signature
 * @property {Answer} files
 * @property {FileState[]} documents
 * @property {FileState[]} sources They need not be at hand or unchanged, so they count towards no answer.
 * @property {Map<Given, string>} roles What each file was taken for. One that is left out was not checked.
 */

/**
 * Throws if it is not clear what to check: there is no record, or several, or the keys cannot be read.
 * @param {Given[]} given In the order in which they were added.
 * @returns {Promise<Examined>}
 */
export async function examine(given) {
  const keys = onlyOne(given.filter(isKeys), "a list of keys");
  const separate = onlyOne(
    given.filter((file) => isJSON(file) && file !== keys),
    "a record",
  );
  const { holder, record } = separate ? { holder: separate, record: separate.data } : await findEmbedded(given);
  /** @type {Examined} */
  const examined = {
    opened: null,
    ring: null,
    current: keys ? await readKeys(keys) : null,
    signature: { answer: "failed", problems: [] },
    files: { answer: "not_checked", problems: ["There is no record to compare them with."] },
    documents: [],
    sources: [],
    roles: new Map([[holder, separate ? "Record" : "Document with its record"]]),
  };
  if (keys) examined.roles.set(keys, "Owner's keys");
  try {
    examined.opened = await openRecord(decodeText(record));
  } catch (error) {
    const what = separate ? holder.name : `The record in ${holder.name}`;
    examined.signature.problems.push(`${what} is not a tieout record, or it was altered: ${messageOf(error)}.`);
    return examined;
  }
  const { opened, roles } = examined;
  const pick = picker(given, opened.decision.record, roles);
  const documents = separate ? await checkFiles(opened, given, pick) : [await checkCarrier(opened, holder)];
  /** @type {FileState[]} */
  const sources = opened.decision.record.sources.map((source) => {
    const file = pick(source, "Source");
    return { file: source.file, state: !file ? "missing" : file.hash === source.sha256 ? "same" : "changed" };
  });
  refuseLaterNamesake(given, roles);
  const problems = documents.flatMap((d) => d.problem ?? []);
  return {
    ...examined,
    ...(await checkSignature(opened)),
    files: { answer: problems.length > 0 ? "failed" : "ok", problems },
    documents,
    sources,
  };
}

/**
 * A person takes the verdict to be of the file that they added last. So there is none while that
 * is passed over for an earlier one of its name, which has the record in it or fits the record better.
 * @param {Given[]} given
 * @param {Map<Given, string>} roles
 */
function refuseLaterNamesake(given, roles) {
  const checked = new Set();
  for (const file of given) {
    const name = baseName(file.name);
    if (roles.has(file)) checked.add(name);
    else if (checked.has(name)) {
      throw new Error(`${name} was added again with other content. Remove the one that is not to be checked.`);
    }
  }
}

/** @param {Given} file */
const openingOf = (file) => decodeText(file.data.subarray(0, 256));

/**
 * A visual page is JSON too, but it is one of a release's documents.
 * @param {Given} file
 */
const isJSON = (file) =>
  !/\.scene\.json$/i.test(file.name) && (/\.json$/i.test(file.name) || /^\s*\{\s*"/.test(openingOf(file)));

/** @param {Given} file */
const isKeys = (file) => isJSON(file) && /"(tieout_keys|chain)"/.test(openingOf(file));

/**
 * @param {Given[]} files
 * @param {string} what
 * @returns {Given | undefined}
 */
function onlyOne(files, what) {
  if (files.length > 1) {
    const names = files.map((file) => file.name).join(", ");
    throw new Error(`More than one file looks like ${what}: ${names}. Remove all but one.`);
  }
  return files[0];
}

/** @param {Given} file */
async function readKeys(file) {
  try {
    return await readExportedKeys(decodeText(file.data));
  } catch (error) {
    throw new Error(
      `${file.name} cannot be used as the owner's keys: ${messageOf(error)}. Ask the owner for it again.`,
    );
  }
}

/** @param {Given[]} given */
async function findEmbedded(given) {
  const found = [];
  const reasons = [];
  for (const holder of given.filter((file) => !isKeys(file))) {
    try {
      const record = await extractRecord(await Package.open(holder.data));
      if (record) found.push({ holder, record });
      else reasons.push(`${holder.name} has no record embedded in it.`);
    } catch (error) {
      reasons.push(`${holder.name} cannot be read: ${messageOf(error)}.`);
    }
  }
  onlyOne(
    found.map(({ holder }) => holder),
    "a document with a record in it",
  );
  if (found.length === 0) throw new Error([...reasons, "Add the record: a file whose name ends in .json."].join("\n"));
  return found[0];
}

/** @param {string} path */
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1).normalize();

/**
 * Returns a function that finds a recorded file among those given, and notes its role. A browser tells
 * no folders, so it goes by name: the last one added or, where recorded files share a name, the one that fits.
 * @param {Given[]} given
 * @param {Release} release
 * @param {Map<Given, string>} roles
 */
function picker(given, release, roles) {
  const recorded = [...release.files, ...release.sources];
  return (/** @type {{file: string, sha256: string}} */ wanted, /** @type {string} */ role) => {
    const name = baseName(wanted.file);
    const named = given.filter((file) => baseName(file.name) === name);
    if (named.length === 0) return undefined;
    const twins = recorded.filter((other) => other !== wanted && baseName(other.file) === name);
    const fitting = twins.length > 0 ? named.find((file) => file.hash === wanted.sha256) : undefined;
    const file = fitting ?? named.findLast((file) => !twins.some((twin) => twin.sha256 === file.hash));
    if (file && !roles.has(file)) roles.set(file, role);
    return file;
  };
}

/**
 * @param {Opened} opened
 * @returns {Promise<{signature: Answer, ring: Ring | null}>}
 */
async function checkSignature({ envelope, decision }) {
  const refuse = (/** @type {Answer["answer"]} */ answer, /** @type {string} */ problem) => ({
    signature: { answer, problems: [problem] },
    ring: null,
  });
  if (envelope.signatures.length === 0 && decision.by.assurance !== "signed") {
    return refuse("unsigned", "The record is not signed, so anyone could have written it.");
  }
  try {
    const ring = await readRing(decision.keys);
    const key = ring.keys.get(decision.key);
    const fault = !key || ring.revoked.has(key.id) ? alteredFault : await signatureFault(envelope, key);
    if (fault) return refuse("failed", `The signature does not hold: ${fault}.`);
    return { signature: { answer: "ok", problems: [] }, ring };
  } catch (error) {
    return refuse("failed", `The record's list of keys does not hold: ${messageOf(error)}.`);
  }
}

/**
 * @param {Examined} examined
 * @param {string} typed The fingerprint that the record should have.
 * @returns {Answer}
 */
export function checkSigner({ opened, ring, current }, typed) {
  const owner = bareFingerprint(typed);
  /** @type {(problem: string) => Answer} */
  const failed = (problem) => ({ answer: "failed", problems: [problem] });
  if (!opened) return { answer: "not_checked", problems: ["There is no record to find the signer in."] };
  if (owner === "") {
    return {
      answer: "not_checked",
      problems: ["Enter the owner's fingerprint, from somewhere other than this record."],
    };
  }
  if (!ring) return failed("Nothing shows that the owner approved it.");
  if (owner.length !== fingerprintLength) {
    return failed(`A fingerprint has ${fingerprintLength} characters, and the one entered has ${owner.length}.`);
  }
  if (owner !== ring.fingerprint) return failed("It was not signed by the owner of the fingerprint that you entered.");
  if (current && !current.events.has(ring.head)) {
    return failed(
      "Its keys are not among the owner's current ones: either that list is old, or a stolen key made them.",
    );
  }
  if (current && !current.stands(opened.decision.key, opened.hash)) {
    return failed(`It was signed with the key ${opened.decision.key}, which the owner has revoked.`);
  }
  return { answer: "ok", problems: [] };
}

/**
 * @param {Opened} opened
 * @param {Given[]} given
 * @param {ReturnType<typeof picker>} pick
 */
async function checkFiles(opened, given, pick) {
  /** @type {FileState[]} */
  const states = [];
  /** @type {Map<Given, Inspection>} */
  const inspections = new Map();
  for (const recorded of opened.decision.record.files) {
    const { file, sha256: hash } = recorded;
    const found = pick(recorded, "Document");
    if (hash === "") {
      if (found) states.push({ file, state: "changed", problem: `${file} is here, though the release removed it.` });
    } else if (!found) {
      const renamed = given.find((other) => other.hash === hash);
      const advice = renamed ? `${renamed.name} has its content: give it that name, and add it again.` : "Add it.";
      states.push({ file, state: "missing", problem: `${file} is not here. ${advice}` });
    } else if (found.hash === hash) {
      states.push({ file, state: "same" });
    } else {
      const inspection = inspections.get(found) ?? (await inspect(opened, found));
      inspections.set(found, inspection);
      states.push(await compare(opened, recorded, file, inspection));
    }
  }
  return states;
}

/**
 * Takes a document for whichever recorded file it is most like, as it may have been renamed.
 * @param {Opened} opened
 * @param {Given} carrier
 * @returns {Promise<FileState>}
 */
async function checkCarrier(opened, carrier) {
  const inspection = await inspect(opened, carrier);
  const { files } = opened.decision.record;
  if (files.some(({ parts }) => parts === inspection.parts)) return { file: carrier.name, state: "same" };
  const likeness = (/** @type {FileState} */ state) => countReading(state.figures ?? [], "same");
  const tried = await Promise.all(files.map((recorded) => compare(opened, recorded, carrier.name, inspection)));
  const [best] = tried.sort((a, b) => likeness(b) - likeness(a));
  return best ?? { file: carrier.name, state: "changed", problem: "The record is of no document." };
}

/**
 * What a document is, if it is not byte for byte a recorded one.
 * @typedef {object} Inspection
 * @property {string | null} parts Its digest less this record, if that is embedded as tieout embeds it.
 * @property {() => Promise<import("./passage.js").Numbers>} numbers Reads its text, once, or says why it cannot.
 */

/**
 * @param {Opened} opened
 * @param {Given} file
 * @returns {Promise<Inspection>}
 */
async function inspect(opened, file) {
  const opening = Package.open(file.data);
  /** @type {ReturnType<Inspection["numbers"]> | undefined} */
  let numbers;
  return {
    parts: await opening.then((pkg) => partsDigest(pkg, encodeEnvelope(opened.envelope))).catch(() => null),
    numbers() {
      numbers ??= opening.then(readPassages).then(indexPassages);
      return numbers;
    },
  };
}

/**
 * @param {Opened} opened
 * @param {Release["files"][number]} recorded
 * @param {string} file
 * @param {Inspection} inspection
 * @returns {Promise<FileState>}
 */
async function compare(opened, recorded, file, inspection) {
  if (inspection.parts === recorded.parts) return { file, state: "same" };
  const changed = `${file} is not the file that was approved`;
  try {
    const numbers = await inspection.numbers();
    const vouched = new Set();
    const figures = opened.decision.record.figures
      .filter((figure) => figure.file === recorded.file)
      .map((figure) => ({ figure, reads: readFigure(numbers, figure, vouched) }));
    return { file, state: "changed", problem: `${changed}.`, figures };
  } catch (error) {
    return { file, state: "changed", problem: `${changed}, and cannot be read: ${messageOf(error)}.` };
  }
}

/**
 * @param {FigureState[]} figures
 * @param {FigureState["reads"]} reading
 */
export const countReading = (figures, reading) => figures.filter(({ reads }) => reads === reading).length;

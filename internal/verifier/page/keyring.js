// The chain of an owner's keys. Follows internal/keyring.

import { fromBase64, messageOf, sha256 } from "./bytes.js";
import { envelopeShape } from "./dsse.js";
import { isSoundKey, keyShape, signatureFault } from "./key.js";
import { conform, parseJSON } from "./shape.js";

const keyEventType = "application/vnd.tieout.key-event.v1+json";
const keyEventShape = {
  action: "",
  previous: "",
  by: "",
  key: keyShape,
  delegation: { id: "" },
  revokes: "",
  stand: [""],
};

/** What a chain of key events comes to. */
export class Ring {
  /** The id of the first key, which names the owner. */
  fingerprint = "";
  /** The hash of the last event. */
  head = "";
  /** @type {Set<string>} The hashes of all the events. */
  events = new Set();
  /** @type {Map<string, typeof keyShape>} Keys by id, revoked or not. */
  keys = new Map();
  /** @type {Map<string, string[]>} For each revoked id, the hashes of its decisions that remain good. */
  revoked = new Map();

  /** @param {import("./dsse.js").Envelope} envelope */
  async follow(envelope) {
    const event = readKeyEvent(envelope);
    const first = event.action === "first";
    if (event.previous !== this.head || first !== (this.head === "")) {
      throw new Error("does not follow the one before it");
    }
    const signer = first ? event.key : this.keys.get(event.by);
    if (signer?.id !== event.by || this.revoked.has(event.by) || (await signatureFault(envelope, signer))) {
      throw new Error("is not signed by a key of the owner's");
    }
    await this.apply(event);
    this.head = await sha256(fromBase64(envelope.payload));
    this.events.add(this.head);
  }

  /** @param {typeof keyEventShape} event */
  async apply({ action, by, key, delegation, revokes, stand }) {
    if (action === "first" || action === "add") {
      if (this.keys.has(key.id) || !(await isSoundKey(key))) throw new Error("adds a key that cannot be used");
      this.keys.set(key.id, key);
      this.fingerprint ||= key.id;
    } else if (action === "revoke") {
      if (revokes === by || this.revoked.has(revokes)) throw new Error("revokes what it cannot");
      this.revoked.set(revokes, stand);
    } else if (action !== "delegate" || delegation.id === "") {
      throw new Error("is of a kind that this page does not know");
    }
  }

  /**
   * Reports whether a decision is good: its key has not been revoked, or the revocation lists its hash.
   * @param {string} keyID
   * @param {string} decision
   */
  stands(keyID, decision) {
    return this.revoked.get(keyID)?.includes(decision) ?? true;
  }
}

/** @param {import("./dsse.js").Envelope} envelope */
function readKeyEvent({ payloadType, payload }) {
  try {
    if (payloadType === keyEventType) {
      return conform(parseJSON(new TextDecoder().decode(fromBase64(payload))), keyEventShape);
    }
  } catch {
    // Refused below.
  }
  throw new Error("cannot be read");
}

/**
 * Checks a chain from its first event to its last.
 * @param {import("./dsse.js").Envelope[]} chain
 */
export async function readRing(chain) {
  if (chain.length === 0) throw new Error("there is no key in it");
  const ring = new Ring();
  for (const [index, envelope] of chain.entries()) {
    try {
      await ring.follow(envelope);
    } catch (error) {
      throw new Error(`change ${index + 1} to the keys ${messageOf(error)}`);
    }
  }
  return ring;
}

/**
 * Reads the file that `tieout owner export` writes.
 * @param {string} text
 */
export function readExportedKeys(text) {
  const file = conform(parseJSON(text), { tieout_keys: 0, chain: [envelopeShape] });
  if (file.tieout_keys !== 1) throw new Error("it is not a list of tieout keys");
  return readRing(file.chain);
}

/**
 * Returns a fingerprint without what a person may have typed or pasted between its digits.
 * @param {string} typed
 */
export const bareFingerprint = (typed) => typed.replace(/[ \-:\t\r\n\u00a0]/g, "").toLowerCase();

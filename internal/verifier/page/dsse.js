// The signing envelope. Follows internal/dsse.

import { concat, fromBase64, utf8 } from "./bytes.js";
import { conform, parseJSON } from "./shape.js";

export const envelopeShape = { payloadType: "", payload: "", signatures: [{ keyid: "", sig: "" }] };

/** @typedef {typeof envelopeShape} Envelope Its payload and signatures are still in base64. */

/**
 * Reads an envelope. Only the space between its tokens and the order of its fields are free.
 * @param {string} text
 */
export function parseEnvelope(text) {
  const parsed = /** @type {Envelope} */ (parseJSON(text));
  const envelope = conform(parsed, envelopeShape);
  const complete =
    typeof parsed?.payloadType === "string" &&
    typeof parsed.payload === "string" &&
    parsed.signatures?.every((s) => typeof s?.keyid === "string" && typeof s.sig === "string");
  // JSON.parse hides a repeated field. Any further field has a name, so it shows in the count of strings.
  const strings = (text.replace(/\\./g, "").split('"').length - 1) / 2;
  if (!complete || strings !== 5 + 4 * envelope.signatures.length) {
    throw new Error("its fields are not just those of a DSSE envelope");
  }
  for (const { sig } of envelope.signatures) fromBase64(sig);
  return envelope;
}

/**
 * Writes an envelope byte for byte as tieout exports it.
 * @param {Envelope} envelope
 */
export const encodeEnvelope = (envelope) => utf8(`${JSON.stringify(envelope, null, 2)}\n`);

/**
 * Returns the envelope's signature if it has just one, and that in this key's name.
 * @param {Envelope} envelope
 * @param {string} keyID
 */
export const signatureOf = ({ signatures }, keyID) =>
  fromBase64(signatures.length === 1 && signatures[0].keyid === keyID ? signatures[0].sig : "");

/**
 * Reports whether the envelope has one signature, and that of this Ed25519 key.
 * @param {Envelope} envelope
 * @param {{id: string, public: string}} key
 */
export async function signedBy(envelope, key) {
  const { payloadType, payload } = envelope;
  const publicKey = fromBase64(key.public);
  if (publicKey.length !== 32) return false;
  const body = fromBase64(payload);
  const message = concat(utf8(`DSSEv1 ${utf8(payloadType).length} ${payloadType} ${body.length} `), body);
  const imported = await crypto.subtle.importKey("raw", publicKey, "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", imported, signatureOf(envelope, key.id), message);
}

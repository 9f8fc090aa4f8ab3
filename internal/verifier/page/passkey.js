// A passkey's signature. Follows internal/passkey.

import { concat, toBinary, utf8 } from "./bytes.js";

/** @import { Bytes } from "./bytes.js" */

const passkeyAlgorithms = new Map([
  ["webauthn-es256", { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" }],
  ["webauthn-rs256", { name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" }],
  ["webauthn-eddsa", { name: "Ed25519" }],
]);

const p256Order = 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n;

/** @param {Bytes} data */
const digestOf = async (data) => new Uint8Array(await crypto.subtle.digest("SHA-256", data));

/** @param {Bytes} data */
const toBigInt = (data) => data.reduce((value, byte) => (value << 8n) | BigInt(byte), 0n);

/**
 * Returns null unless the bytes are the one spelling of a sound key of this type.
 * @param {string} type
 * @param {Bytes} publicKey
 */
export async function importPasskey(type, publicKey) {
  const algorithm = passkeyAlgorithms.get(type);
  const key =
    algorithm && (await crypto.subtle.importKey("spki", publicKey, algorithm, true, ["verify"]).catch(() => null));
  if (!key || toBinary(new Uint8Array(await crypto.subtle.exportKey("spki", key))) !== toBinary(publicKey)) return null;
  if (type === "webauthn-rs256") {
    const { modulusLength, publicExponent } = /** @type {RsaKeyAlgorithm} */ (key.algorithm);
    if (modulusLength < 2048 || modulusLength > 4096 || toBigInt(publicExponent) !== 65537n) return null;
  }
  return { key, algorithm };
}

/**
 * Says what is wrong with a signature, going on from the words "the passkey's signature", or returns "".
 * @param {string} type
 * @param {Bytes} publicKey
 * @param {Bytes} payload
 * @param {Bytes} packed
 */
export async function passkeyFault(type, publicKey, payload, packed) {
  const [authenticatorData, rest] = cutField(packed) ?? [];
  const [clientData, signature] = (rest && cutField(rest)) ?? [];
  if (!authenticatorData || !clientData || !signature) return "cannot be read";
  const imported = await importPasskey(type, publicKey);
  const message = concat(authenticatorData, await digestOf(clientData));
  // Anyone can turn an ECDSA signature into a second that holds, so only the lower is accepted.
  const mirrored = type === "webauthn-es256" && toBigInt(signature.subarray(32, 64)) > p256Order / 2n;
  if (!imported || mirrored || !(await crypto.subtle.verify(imported.algorithm, imported.key, signature, message))) {
    return "was altered, or made by another key";
  }
  return (await clientDataFault(clientData, payload)) || authenticatorDataFault(authenticatorData);
}

/**
 * Returns a field that follows its length in two bytes, and what is left.
 * @param {Bytes} data
 */
function cutField(data) {
  const end = 2 + Number(toBigInt(data.subarray(0, 2)));
  return end > data.length ? null : [data.subarray(2, end), data.subarray(end)];
}

/**
 * @param {Bytes} data
 * @param {Bytes} payload
 */
async function clientDataFault(data, payload) {
  const client = readClientData(data);
  const base64 = btoa(toBinary(await digestOf(payload)));
  const port = typeof client.origin === "string" && /^http:\/\/localhost:([1-9][0-9]*)$/.exec(client.origin)?.[1];
  if (client.type !== "webauthn.get") return "is not an assertion";
  if (client.challenge !== base64.replaceAll("+", "-").replaceAll("/", "_").replace("=", "")) {
    return "is of something else";
  }
  if (!port || Number(port) > 65535) return "was not made on a page at http://localhost";
  if ("topOrigin" in client || ("crossOrigin" in client && client.crossOrigin !== false)) {
    return "was made in another site's frame";
  }
  return "";
}

/**
 * @param {Bytes} data
 * @returns {Record<string, unknown>}
 */
function readClientData(data) {
  try {
    return { ...JSON.parse(new TextDecoder("utf-8", { ignoreBOM: true }).decode(data)) };
  } catch {
    return {};
  }
}

/** @param {Bytes} data */
async function authenticatorDataFault(data) {
  const fixedSize = 37;
  if (data.length < fixedSize) return "cannot be read";
  const bit = { present: 0, verified: 2, backupEligible: 3, backedUp: 4, credential: 6, extensions: 7 };
  const has = (/** @type {number} */ flag) => (data[32] & (1 << flag)) !== 0;
  if (toBinary(data.subarray(0, 32)) !== toBinary(await digestOf(utf8("localhost")))) {
    return "was made for a site other than localhost";
  }
  if (!has(bit.present)) return "was made with nobody present";
  if (!has(bit.verified)) return "was made without a PIN, fingerprint or face";
  const isLonger = data.length > fixedSize;
  if (has(bit.credential) || (has(bit.backedUp) && !has(bit.backupEligible)) || has(bit.extensions) !== isLonger) {
    return "has flags that no assertion has";
  }
  return "";
}

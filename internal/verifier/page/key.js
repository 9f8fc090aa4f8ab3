// One of an owner's keys. Follows internal/keyring/key.go.

import { fromBase64, sha256 } from "./bytes.js";
import { signatureOf, signedBy } from "./dsse.js";
import { importPasskey, passkeyFault } from "./passkey.js";

export const keyShape = { id: "", type: "", public: "", credential: "" };

export const fingerprintLength = 32;

export const alteredFault = "the record was altered after it was signed";

/**
 * Reports whether a key is what its id and its type say.
 * @param {typeof keyShape} key
 */
export async function isSoundKey(key) {
  const publicKey = fromBase64(key.public);
  if (key.id !== (await sha256(publicKey)).slice(0, fingerprintLength)) return false;
  if (key.type === "ed25519") return true;
  const { length } = fromBase64(key.credential);
  return length > 0 && length <= 1023 && (await importPasskey(key.type, publicKey)) !== null;
}

/**
 * Says why an envelope is not signed by this key alone, or returns "".
 * @param {import("./dsse.js").Envelope} envelope
 * @param {typeof keyShape} key
 */
export async function signatureFault(envelope, key) {
  if (key.type === "ed25519") return (await signedBy(envelope, key)) ? "" : alteredFault;
  const signature = signatureOf(envelope, key.id);
  const fault = await passkeyFault(key.type, fromBase64(key.public), fromBase64(envelope.payload), signature);
  return fault && `the passkey's signature ${fault}`;
}

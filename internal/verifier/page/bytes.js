// Hashes and encodings.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @param {string} text */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @param {Bytes | string} data */
export async function sha256(data) {
  const sum = await crypto.subtle.digest("SHA-256", typeof data === "string" ? utf8(data) : data);
  return Array.from(new Uint8Array(sum), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {Bytes[]} pieces */
export function concat(...pieces) {
  const whole = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

/**
 * Returns a string with one character for each byte, so that bytes can be searched as text is.
 * @param {Bytes} data
 */
export function toBinary(data) {
  const step = 8192;
  let text = "";
  for (let at = 0; at < data.length; at += step) {
    text += Reflect.apply(String.fromCharCode, null, data.subarray(at, at + step));
  }
  return text;
}

/** @param {string} text */
export function fromBinary(text) {
  const data = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) data[at] = text.charCodeAt(at);
  return data;
}

/**
 * Accepts only the one standard spelling of the bytes.
 * @param {string} text
 */
export function fromBase64(text) {
  try {
    const binary = atob(text);
    if (btoa(binary) === text) return fromBinary(binary);
  } catch {
    // Refused below, in plainer words than the browser's.
  }
  throw new Error("a part of it is not in base64");
}

/**
 * Reads UTF-8, or the UTF-16 that Windows programs may have saved it as.
 * @param {Bytes} data
 */
export function decodeText(data) {
  const mark = toBinary(data.subarray(0, 2));
  const encoding = mark === "\xff\xfe" ? "utf-16le" : mark === "\xfe\xff" ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(data);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

// Reads a zip that may be hostile. Follows internal/office/opc/zip.go: sizes are checked as
// stated before anything is unpacked, and no entry is unpacked beyond its stated size.

import { toBinary } from "./bytes.js";

/** @import { Bytes } from "./bytes.js" */

export const megabyte = 1 << 20;

const maxEntries = 50_000;
const maxNameLength = 512;
// All entries together may unpack to freeExpansion bytes, and maxRatio more for each byte of the file.
const freeExpansion = 64 * megabyte;
const maxRatio = 200;
// These two are lower than the command's, because a tab has less room.
const maxUnpacked = 1024 * megabyte;
const maxEntrySize = 256 * megabyte;

/** A size or offset with this value is in a ZIP64 record. */
const deferred = 0xffffffff;

/**
 * @typedef {object} Entry
 * @property {Bytes} rawName
 * @property {string} name
 * @property {number} method
 * @property {number} crc
 * @property {number} size
 * @property {number} header Where its local header starts.
 * @property {number} end Where its stored bytes end.
 * @property {Bytes} stored
 */

/** @param {string} why */
export const damaged = (why) => new Error(`it is damaged: ${why}`);

/** @param {string} why */
export const tooLarge = (why) => new Error(`it is too large for this page: ${why}`);

/** @param {string} name */
export const cleanName = (name) => name.replaceAll("\\", "/").replace(/^\/+/, "");

/**
 * Reads a little-endian number. One too large to be exact is too large for every limit.
 * @param {Bytes} data
 * @param {number} at
 * @param {2 | 4 | 8} width
 */
function uint(data, at, width) {
  if (at + width > data.length) throw damaged("its list of parts cannot be read");
  return data.subarray(at, at + width).reduceRight((sum, byte) => sum * 256 + byte, 0);
}

/**
 * @param {Bytes} data
 * @param {number} at
 * @param {string} signature
 */
export const hasSignature = (data, at, signature) =>
  at >= 0 && toBinary(data.subarray(at, at + signature.length)) === signature;

/**
 * Returns the entries in the order of the zip's directory.
 * @param {Bytes} data
 */
export function listEntries(data) {
  const { start, end, count } = findDirectory(data);
  /** @type {Entry[]} */
  const entries = [];
  let room = Math.min(freeExpansion + maxRatio * data.length, maxUnpacked);
  for (let at = start; at < end; ) {
    if (entries.length === maxEntries) throw tooLarge(`it holds more than ${maxEntries} parts`);
    const { entry, next } = readEntry(data.subarray(0, end), at);
    room -= entry.size;
    if (room < 0 || entry.size > maxEntrySize)
      throw tooLarge("it unpacks to far more than its size, as a zip bomb does");
    entries.push(entry);
    at = next;
  }
  if (entries.length !== count) throw damaged("its list of parts cannot be read");
  const laidOut = entries.toSorted((a, b) => a.header - b.header);
  for (const [index, entry] of laidOut.entries()) {
    if (entry.end > (laidOut[index + 1]?.header ?? start)) throw damaged(`the part ${entry.name} overlaps another`);
  }
  return entries;
}

/**
 * Says whether a zip is its entries end to end, each as the directory describes it,
 * then that directory, and nothing else. Follows internal/record/plainzip.go.
 * @param {Entry[]} entries
 * @param {Bytes} data
 */
export function isPlainZip(entries, data) {
  let [end, directory] = [0, 0];
  for (const { header, rawName, method, stored, end: next } of entries) {
    const local = data.subarray(header, next - stored.length);
    if (header !== end || toBinary(local.subarray(30)) !== toBinary(rawName)) return false;
    if (uint(local, 8, 2) !== method || uint(local, 18, 4) !== stored.length) return false;
    [end, directory] = [next, directory + 46 + rawName.length];
  }
  return end + directory + 22 === data.length && uint(data, data.length - 6, 4) === end;
}

/** @param {Bytes} data */
function findDirectory(data) {
  const from = Math.max(0, data.length - 22 - 0xffff);
  const found = toBinary(data.subarray(from, data.length - 18)).lastIndexOf("PK\x05\x06");
  if (found < 0) throw new Error("it is cut short, as if it had not finished downloading");
  let end = from + found;
  let [count, length, start] = [uint(data, end + 10, 2), uint(data, end + 12, 4), uint(data, end + 16, 4)];
  if (hasSignature(data, end - 20, "PK\x06\x07")) {
    end = uint(data, end - 12, 8);
    if (!hasSignature(data, end, "PK\x06\x06")) throw damaged("its list of parts cannot be read");
    [count, length, start] = [uint(data, end + 32, 8), uint(data, end + 40, 8), uint(data, end + 48, 8)];
  }
  // Programs differ on what a gap here means, so one of them could find parts that were not checked.
  if (start + length !== end) throw damaged("its list of parts cannot be read");
  return { start, end, count };
}

/**
 * Reads a record of the directory, and the local header that it points to.
 * @param {Bytes} data
 * @param {number} at
 */
function readEntry(data, at) {
  const extra = at + 46 + uint(data, at + 28, 2);
  const comment = extra + uint(data, at + 30, 2);
  const next = comment + uint(data, at + 32, 2);
  if (!hasSignature(data, at, "PK\x01\x02") || next > data.length) throw damaged("its list of parts cannot be read");
  if (uint(data, at + 8, 2) & 1) throw new Error("it is locked with a password");
  const rawName = data.subarray(at + 46, extra);
  if (rawName.length > maxNameLength) throw tooLarge(`the name of a part is over ${maxNameLength} characters long`);
  const name = decodeName(rawName);

  const widen = zip64Reader(data.subarray(extra, comment));
  const size = widen(uint(data, at + 24, 4));
  const packed = widen(uint(data, at + 20, 4));
  const header = widen(uint(data, at + 42, 4));
  if (!hasSignature(data, header, "PK\x03\x04")) throw damaged(`the part ${name} is not where its list of parts says`);
  const nameEnd = header + 30 + uint(data, header + 26, 2);
  if (cleanName(decodeName(data.subarray(header + 30, nameEnd))).toLowerCase() !== cleanName(name).toLowerCase()) {
    throw damaged(`the part ${name} is stored under another name`);
  }
  const start = nameEnd + uint(data, header + 28, 2);
  const end = start + packed;
  const [method, crc] = [uint(data, at + 10, 2), uint(data, at + 16, 4)];
  return { entry: { rawName, name, method, crc, size, header, end, stored: data.subarray(start, end) }, next };
}

/** @param {Bytes} raw */
const decodeName = (raw) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(raw);

/**
 * Returns a function that replaces each deferred value by the next number of the ZIP64 block.
 * @param {Bytes} extra
 * @returns {(value: number) => number}
 */
function zip64Reader(extra) {
  let block = 0;
  while (block + 4 <= extra.length && uint(extra, block, 2) !== 1) block += 4 + uint(extra, block + 2, 2);
  let taken = 0;
  return (value) => (value === deferred ? uint(extra, block + 4 + 8 * taken++, 8) : value);
}

/** @param {Entry} entry */
export async function unpack(entry) {
  const isFolder = entry.name.endsWith("/") && entry.size === 0;
  if (isFolder) return new Uint8Array();
  const content = entry.method === 0 ? entry.stored : entry.method === 8 ? await inflate(entry) : null;
  if (content?.length !== entry.size || crc32(content) !== entry.crc) {
    throw damaged(`the part ${entry.name} cannot be unpacked`);
  }
  return content;
}

/**
 * Returns null if the stream is broken, or as soon as it runs past the stated size.
 * @param {Entry} entry
 */
async function inflate({ stored, size }) {
  // A browser inflates all of a piece at once, and one byte can become a thousand.
  const pieceSize = 16 << 10;
  let fed = 0;
  const pieces = new ReadableStream({
    pull(controller) {
      if (fed >= stored.length) return controller.close();
      controller.enqueue(stored.subarray(fed, fed + pieceSize));
      fed += pieceSize;
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate-raw")).getReader();
  const content = new Uint8Array(size);
  let length = 0;
  try {
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      if (length + piece.value.length > size) {
        await reader.cancel();
        return null;
      }
      content.set(piece.value, length);
      length += piece.value.length;
    }
  } catch {
    return null;
  }
  return content.subarray(0, length);
}

const crcTable = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/** @param {Bytes} data */
function crc32(data) {
  let crc = -1;
  for (let at = 0; at < data.length; at++) crc = crcTable[(crc ^ data[at]) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}

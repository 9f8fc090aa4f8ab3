// An Office file as parts and the relationships between them. Follows internal/office/opc.

import { decodeText } from "./bytes.js";
import { cleanName, damaged, hasSignature, isPlainZip, listEntries, megabyte, tooLarge, unpack } from "./zip.js";

/** @import { Bytes } from "./bytes.js" */

export const typesPart = "[Content_Types].xml";

// These bound all the XML that is parsed for one file. A browser's tree is many times the size of its text.
const maxXML = 64 * megabyte;
const maxTags = 3_000_000;

/**
 * Returns what is the same for all spellings of a part's name.
 * @param {string} name
 */
function partKey(name) {
  try {
    return cleanName(decodeURIComponent(name)).toLowerCase();
  } catch {
    return cleanName(name).toLowerCase();
  }
}

/** @param {string} part */
export const relationshipsPart = (part) => part.replace(/[^/]*$/, (name) => `_rels/${name}.rels`);

export class Package {
  /** Whether its zip is laid out as a copy with a record must be. */
  isPlain = false;
  /** The part that is the document, presentation or workbook itself. */
  main = "";
  /** @type {Map<string, import("./zip.js").Entry>} */
  #parts = new Map();
  #xmlLeft = maxXML;
  #tagsLeft = maxTags;

  /** @param {Bytes} data */
  static async open(data) {
    if (hasSignature(data, 0, "\xd0\xcf\x11\xe0")) {
      throw new Error("it is locked with a password, or is in the format of Office 2003");
    }
    if (!hasSignature(data, 0, "PK\x03\x04")) throw new Error("it is not a Word, PowerPoint or Excel file");
    const pkg = new Package(listEntries(data));
    pkg.isPlain = isPlainZip(pkg.entries, data);
    if (!pkg.has(typesPart))
      throw new Error("it is a zip archive, not an Office file: unpack it, and add what is inside");
    await pkg.xml(typesPart);
    const mains = (await pkg.relationships("")).filter((r) => r.type === "officeDocument");
    pkg.main = mains[0]?.target ?? "";
    if (!pkg.has(pkg.main) || mains.some((r) => r.target !== pkg.main)) {
      throw damaged("it does not say which part is the main one");
    }
    return pkg;
  }

  /** @param {import("./zip.js").Entry[]} entries */
  constructor(entries) {
    this.entries = entries;
    for (const entry of entries) {
      if (/(^|\/)$/.test(cleanName(entry.name))) continue;
      // Programs differ on which of two such parts counts, so a reader could be shown what was not checked.
      if (this.has(entry.name)) throw damaged(`it has two parts named ${entry.name}`);
      this.#parts.set(partKey(entry.name), entry);
    }
  }

  /** @param {string} part */
  has(part) {
    return this.#parts.has(partKey(part));
  }

  /** @param {string} part */
  async text(part) {
    const entry = this.#parts.get(partKey(part));
    if (!entry) throw damaged(`the part ${part} is missing`);
    this.#xmlLeft -= entry.size;
    if (this.#xmlLeft < 0) throw tooLarge(`it has over ${maxXML / megabyte} MB of XML`);
    return decodeText(await unpack(entry));
  }

  /**
   * Returns the root of a part. Its tree belongs to no window, so nothing in it loads or runs.
   * @param {string} part
   */
  async xml(part) {
    const text = await this.text(part);
    for (let at = text.indexOf("<"); at >= 0; at = text.indexOf("<", at + 1)) this.#tagsLeft--;
    if (this.#tagsLeft < 0) throw tooLarge("it has too many XML elements");
    // Office writes no document type, and the entities of one can expand without limit.
    const tree = text.includes("<!DOCTYPE") ? null : new DOMParser().parseFromString(text, "application/xml");
    if (!tree || tree.querySelector("parsererror")) throw damaged(`the part ${part} is not sound XML`);
    return tree.documentElement;
  }

  /**
   * Returns the references from a part, or from the package if that is "", to other parts.
   * A type is the last segment of its URI, which Strict and Transitional files have in common.
   * @param {string} part
   */
  async relationships(part) {
    if (!this.has(relationshipsPart(part))) return [];
    const list = await this.xml(relationshipsPart(part));
    return Array.from(list.getElementsByTagNameNS("*", "Relationship"))
      .filter((r) => r.getAttribute("TargetMode")?.toLowerCase() !== "external")
      .map((r) => ({
        id: r.getAttribute("Id"),
        type: r.getAttribute("Type")?.split("/").pop() ?? "",
        target: this.#resolve(part, r.getAttribute("Target") ?? ""),
      }));
  }

  /**
   * @param {string} source
   * @param {string} target
   */
  #resolve(source, target) {
    const [path] = target.replaceAll("\\", "/").split("#");
    const segments = path.startsWith("/") ? [] : source.split("/").slice(0, -1);
    for (const segment of path.split("/")) {
      if (segment === "..") segments.pop();
      else if (segment !== "" && segment !== ".") segments.push(segment);
    }
    const name = segments.join("/");
    return cleanName(this.#parts.get(partKey(name))?.name ?? name);
  }
}

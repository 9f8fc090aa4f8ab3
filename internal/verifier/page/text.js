// Reads the typed text of a Word or PowerPoint file from its bare XML: a small part of what
// internal/office does. Charts, picture descriptions and workbooks are not read.

/** @import { Package } from "./opc.js" */

/** @typedef {{text: string}} Paragraph */
/** @typedef {Paragraph[]} Passage A paragraph, or all the paragraphs of a table's row. */

/**
 * @typedef {object} Place
 * @property {Passage | null} row
 * @property {Paragraph | null} paragraph
 * @property {boolean[]} fields For each open field, whether it is still in its instruction, which is not shown.
 */

const textSpace = /\/(?:wordprocessingml|drawingml|presentationml)\/(?:2006\/)?main$/;

/** The types of the parts, beside the main one and its slides, that hold text. */
const textParts = ["header", "footer", "footnotes", "endnotes", "comments", "notesSlide", "diagramData"];

/** @type {Map<string, string>} */
const namedCharacters = new Map(Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "\u2011" }));

/**
 * Returns the passages of a file, in no order. A workbook has none.
 * @param {Package} pkg
 */
export async function readPassages(pkg) {
  /** @type {Passage[]} */
  const passages = [];
  const parts = new Set([pkg.main]);
  for (const part of parts) {
    const root = await pkg.xml(part);
    if (root.localName === "workbook") break;
    walk(root, { row: null, paragraph: null, fields: [] }, passages);
    const slides = new Set(Array.from(root.getElementsByTagNameNS("*", "sldId"), relationshipID));
    for (const { id, type, target } of await pkg.relationships(part)) {
      if ((textParts.includes(type) || (type === "slide" && slides.has(id))) && pkg.has(target)) parts.add(target);
    }
  }
  return passages;
}

/** @param {Element} element */
const relationshipID = (element) =>
  Array.from(element.attributes).find((a) => a.localName === "id" && a.namespaceURI !== null)?.value ?? null;

/**
 * Returns an attribute that is in its element's namespace, as Word's are.
 * @param {Element} element
 * @param {string} name
 */
const wordAttribute = (element, name) => element.getAttributeNS(element.namespaceURI, name) ?? "";

/**
 * @param {Element | undefined} parent
 * @param {string} name
 */
function childNamed(parent, name) {
  for (let child = parent?.firstElementChild; child; child = child.nextElementSibling) {
    if (child.localName === name) return child;
  }
  return undefined;
}

/**
 * @param {Element} parent
 * @param {Place} at
 * @param {Passage[]} passages
 */
function walk(parent, at, passages) {
  for (let element = parent.firstElementChild; element; element = element.nextElementSibling) {
    if (element.localName === "AlternateContent") {
      // It holds the same content in several forms, of which one is read.
      const forms = Array.from(element.children);
      const form = forms.find((f) => f.querySelector("t, graphic, blip, pict, object, contentPart")) ?? forms[0];
      if (form) walk(form, at, passages);
    } else if (textSpace.test(element.namespaceURI ?? "")) {
      visit(element, at, passages);
    } else {
      walk(element, at, passages);
    }
  }
}

/**
 * @param {Element} element
 * @param {Place} at
 * @param {Passage[]} passages
 */
function visit(element, at, passages) {
  const name = element.localName;
  if (isLeftOut(element)) return;
  if (name === "tr") {
    /** @type {Passage} */
    const row = [];
    passages.push(row);
    walk(element, { ...at, row }, passages);
  } else if (name === "p") {
    const paragraph = { text: "" };
    if (at.row) at.row.push(paragraph);
    else passages.push([paragraph]);
    walk(element, { ...at, paragraph }, passages);
  } else if (name === "txbxContent") {
    walk(element, { row: null, paragraph: null, fields: [] }, passages);
  } else if (name === "fldChar") {
    const mark = wordAttribute(element, "fldCharType");
    if (mark === "begin") at.fields.push(true);
    else if (at.fields.pop() !== undefined && mark === "separate") at.fields.push(false);
  } else if (name === "text") {
    passages.push([{ text: element.textContent ?? "" }]); // an older PowerPoint comment
  } else {
    const shown = charactersOf(element);
    if (shown === undefined) walk(element, at, passages);
    else if (at.paragraph && !at.fields.includes(true)) at.paragraph.text += shown;
  }
}

/**
 * Reports whether an element is formatting, or text that is deleted or that a merged cell covers.
 * @param {Element} element
 */
function isLeftOut(element) {
  switch (element.localName) {
    case "pPr":
    case "rPr":
    case "rt":
    case "del":
    case "moveFrom":
      return true;
    case "tr":
      return ["del", "moveFrom"].some((name) => childNamed(childNamed(element, "trPr"), name));
    case "tc": {
      const properties = childNamed(element, "tcPr");
      const covered = ["hMerge", "vMerge"].some((name) => {
        const merge = childNamed(properties, name);
        return merge ? wordAttribute(merge, "val") !== "restart" : /^(1|true)$/.test(element.getAttribute(name) ?? "");
      });
      return covered || childNamed(properties, "cellDel") !== undefined;
    }
    default:
      return false;
  }
}

/**
 * Returns what an element shows, if it is text or stands for a character.
 * @param {Element} element
 */
function charactersOf(element) {
  if (element.localName === "t") return element.textContent ?? "";
  if (element.localName !== "sym") return namedCharacters.get(element.localName);
  const font = wordAttribute(element, "font").toLowerCase();
  const code = Number.parseInt(wordAttribute(element, "char"), 16);
  if (font !== "symbol") return font.includes("dings") ? "\ufffd" : String.fromCharCode(code);
  const character = String.fromCharCode(code & 0x0fff);
  if (character === "-") return "−";
  if (character === "\u00a0") return "€";
  return /[%()+,.0-9]/.test(character) ? character : "\ufffd";
}

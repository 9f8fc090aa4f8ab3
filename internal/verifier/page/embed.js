// A record inside an Office file. Follows internal/record/embed.go, which fixes every byte that is added.

import { fromBase64, fromBinary, sha256, toBinary } from "./bytes.js";
import { relationshipsPart, typesPart } from "./opc.js";
import { unpack } from "./zip.js";

/** @import { Package } from "./opc.js" */

const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const recordSpace = "urn:tieout:record:1";
const recordPart = "customXml/tieoutRecord.xml";
const propsPart = "customXml/tieoutRecordProps.xml";
const relationshipsStart = `${declaration}<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`;
const relationshipsEnd = "</Relationships>";
const transitionalSchema = "http://schemas.openxmlformats.org/officeDocument/2006/";
const strictSchema = "http://purl.oclc.org/ooxml/officeDocument/";

/**
 * Returns the record that is embedded in a file, under whatever name Office has since given its part, or null.
 * @param {Package} pkg
 */
export async function extractRecord(pkg) {
  for (const entry of pkg.entries) {
    if (!entry.name.toLowerCase().startsWith("customxml/")) continue;
    try {
      const encoded = recordElementText(new TextDecoder().decode(await unpack(entry)));
      if (encoded !== null) return fromBase64(encoded.replace(/\s+/g, ""));
    } catch {
      // A part that cannot be read holds no record.
    }
  }
  return null;
}

/**
 * Searches in steps, because one pattern for it all could backtrack for hours on a hostile part.
 * @param {string} xml
 */
function recordElementText(xml) {
  for (const tag of xml.matchAll(/<(?:\w{1,64}:)?record\s[^<>]{0,4096}>/g)) {
    if (!tag[0].includes(`"${recordSpace}"`)) continue;
    const start = tag.index + tag[0].length;
    const end = xml.indexOf("<", start);
    if (end >= 0) return xml.slice(start, end);
  }
  return null;
}

/**
 * Returns what embedding a record adds to each part.
 * @param {Package} pkg
 * @param {import("./bytes.js").Bytes} record
 */
async function additions(pkg, record) {
  const isStrict = (await pkg.text(relationshipsPart(""))).includes(`${strictSchema}relationships/officeDocument`);
  const schema = isStrict ? strictSchema : transitionalSchema;
  return new Map([
    [recordPart, `${declaration}<record xmlns="${recordSpace}">${btoa(toBinary(record))}</record>`],
    [
      propsPart,
      `${declaration}<ds:datastoreItem ds:itemID="{7A1E0C57-3B1D-4E0A-9C55-71E0C7000001}" xmlns:ds="${schema}customXml">` +
        `<ds:schemaRefs><ds:schemaRef ds:uri="${recordSpace}"/></ds:schemaRefs></ds:datastoreItem>`,
    ],
    [
      relationshipsPart(recordPart),
      `${relationshipsStart}<Relationship Id="rId1" Type="${schema}relationships/customXmlProps" Target="tieoutRecordProps.xml"/>${relationshipsEnd}`,
    ],
    [
      typesPart,
      `<Override PartName="/${recordPart}" ContentType="application/xml"/>` +
        `<Override PartName="/${propsPart}" ContentType="application/vnd.openxmlformats-officedocument.customXmlProperties+xml"/>`,
    ],
    [
      relationshipsPart(pkg.main),
      `<Relationship Id="tieoutRecord" Type="${schema}relationships/customXml" Target="../${recordPart}"/>`,
    ],
  ]);
}

/**
 * Hashes the names and contents of a file's parts, less what embedding this record adds.
 * Returns null unless all of that is there.
 * @param {Package} pkg
 * @param {import("./bytes.js").Bytes} record
 */
export async function partsDigest(pkg, record) {
  if (!pkg.has(recordPart) || !pkg.isPlain) return null;
  const added = await additions(pkg, record);
  const ours = [recordPart, propsPart, relationshipsPart(recordPart)];
  const lines = [];
  for (const entry of pkg.entries) {
    let content = await unpack(entry);
    const addition = added.get(entry.name);
    if (addition !== undefined) {
      const whole = toBinary(content);
      const closing = entry.name === typesPart ? "</Types>" : relationshipsEnd;
      const at = ours.includes(entry.name) ? whole.length : Math.max(whole.lastIndexOf(closing), 0);
      if (!whole.slice(0, at).endsWith(addition)) return null;
      added.delete(entry.name);
      const rest = whole.slice(0, at - addition.length) + whole.slice(at);
      // Embedding may have had to make the list of relationships that it adds to.
      if (entry.name === relationshipsPart(pkg.main) && rest === relationshipsStart + relationshipsEnd) continue;
      content = fromBinary(rest);
    }
    if (content.length > 0 || !(entry.name.endsWith("/") || ours.includes(entry.name))) {
      lines.push(`${await sha256(entry.rawName)} ${await sha256(content)}\n`);
    }
  }
  return added.size > 0 ? null : sha256(lines.sort().join(""));
}

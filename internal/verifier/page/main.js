// Takes the person's files and fingerprint, and keeps the page in step with them.

import { formatTime, showAccount } from "./account.js";
import { fromBase64, messageOf, sha256 } from "./bytes.js";
import { appendAll, badge, el } from "./dom.js";
import { banner, isVerified, showReadings, showVerdict, trustOf } from "./verdict.js";
import { checkSigner, examine } from "./verify.js";
import { megabyte } from "./zip.js";

/** @import { Examined, Given } from "./verify.js" */

const maxFileSize = 512 * megabyte;

/** @param {string} id */
const byID = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const chooser = /** @type {HTMLInputElement} */ (byID("chooser"));
const ownerField = /** @type {HTMLInputElement} */ (byID("owner"));

/** @type {Given[]} */
let added = [];
/** @type {Examined | null} Null while there is no verdict on the files that are listed. */
let latest = null;
/** Changes to the list are made one after another. Only the last one's verdict is shown. */
let queue = Promise.resolve();
let waiting = 0;

/**
 * @param {string} id
 * @param {import("./dom.js").Content[]} content
 */
function fill(id, content) {
  byID(id).replaceChildren();
  appendAll(byID(id), content);
}

/**
 * Takes any verdict off the page.
 * @param {"empty" | "busy" | "refused" | "unsupported"} state
 * @param {HTMLElement} [message]
 */
function showState(state, message) {
  latest = null;
  document.body.dataset.state = state;
  fill("verdict", [message]);
  fill("readings", []);
  fill("account", []);
  byID("record").hidden = true;
}

function showFiles() {
  const rows = added.map((file) => {
    const remove = el("button", { type: "button", class: "link", "aria-label": `Remove ${file.name}` }, "Remove");
    remove.addEventListener("click", () => {
      chooser.focus();
      change(() => {
        added = added.filter((other) => other !== file);
      });
    });
    const role = latest?.roles.get(file);
    return el(
      "li",
      {},
      el("span", {}, file.name),
      latest && badge(role ? "plain" : "open", role ?? "Not checked"),
      remove,
    );
  });
  fill("added", rows);
  byID("clear").hidden = added.length === 0;
}

function showAnswers() {
  if (!latest) return;
  const { roles } = latest;
  const signer = checkSigner(latest, ownerField.value);
  const checked = new Set(Array.from(roles.keys(), ({ name }) => name));
  const unchecked = added
    .filter((file) => !roles.has(file))
    .map(({ name }) => (checked.has(name) ? `the earlier file named ${name}` : name));
  fill("verdict", showVerdict(latest, signer, unchecked));
  const [tone, trust] = trustOf(latest, signer);
  byID("record").dataset.tone = tone;
  fill("trust", [trust]);
  fill("checked-at", [`Checked on ${formatTime(Date.now())}.`]);
  document.body.dataset.state = isVerified(latest, signer) ? "verified" : "not_verified";
}

/** @param {Examined} examined */
function showExamined(examined) {
  fill("readings", examined.documents.map(showReadings));
  fill("account", examined.opened ? showAccount(examined.opened.decision) : []);
  byID("record").hidden = !examined.opened;
  latest = examined;
  showAnswers();
}

/**
 * Changes the list of files, and checks them again.
 * @param {() => void | Promise<void>} edit
 */
function change(edit) {
  showState("busy", banner("plain", "Checking…"));
  waiting++;
  queue = queue.then(async () => {
    try {
      await edit();
      const examined = added.length > 0 ? await examine(added) : null;
      if (waiting > 1) return;
      if (examined) showExamined(examined);
      else showState("empty");
    } catch (error) {
      if (waiting === 1) showState("refused", banner("open", "Nothing was verified", messageOf(error)));
    } finally {
      waiting--;
      showFiles();
    }
  });
}

/** @param {File[]} files */
async function addFiles(files) {
  const faults = [];
  for (const file of files) {
    const { name, size } = file;
    if (size > maxFileSize) {
      faults.push(
        `${name} was not added: it is over ${maxFileSize / megabyte} MB. The command tieout verify can check it.`,
      );
      continue;
    }
    try {
      const data = new Uint8Array(await file.arrayBuffer());
      const hash = await sha256(data);
      added = [...added.filter((other) => other.name !== name || other.hash !== hash), { name, data, hash }];
    } catch {
      faults.push(`${name} was not added: it cannot be read. If it is a folder, add the files that are in it.`);
    }
  }
  if (faults.length > 0) throw new Error(faults.join("\n"));
}

/** @param {FileList | null | undefined} list */
function take(list) {
  const files = Array.from(list ?? []);
  if (files.length > 0) change(() => addFiles(files));
}

async function isSupported() {
  try {
    const anyKey = fromBase64("WGZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmY=");
    await crypto.subtle.importKey("raw", anyKey, "Ed25519", false, ["verify"]);
    return Boolean(new DecompressionStream("deflate-raw"));
  } catch {
    return false;
  }
}

function listen() {
  chooser.addEventListener("change", () => {
    take(chooser.files);
    chooser.value = ""; // so that choosing the same file again is a change
  });
  ownerField.addEventListener("input", showAnswers);
  byID("clear").addEventListener("click", () => {
    chooser.focus();
    change(() => {
      added = [];
    });
  });
  byID("print").addEventListener("click", () => print());
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files);
    });
  }
}

if (await isSupported()) {
  listen();
  showState("empty");
} else {
  showState(
    "unsupported",
    banner(
      "open",
      "This browser cannot check signatures",
      "It lacks Ed25519 signatures or unzipping, or has them turned off for this address. Save this page, and open the saved file in a current Chrome, Edge, Firefox or Safari. Or use the command tieout verify.",
    ),
  );
}

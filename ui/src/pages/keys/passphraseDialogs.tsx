// The changes to the keys that take a new passphrase.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { becomeOwner, isOwner } from "../../api/session";
import type { Schema } from "../../api/types";
import { showDialog } from "../../components/Dialog";
import { Checkbox, TextField } from "../../components/Fields";
import { Notice, type Tone } from "../../components/Layout";
import { toast } from "../../components/Toast";
import { ownerCall } from "../../owner/call";
import { passphraseProof } from "../../owner/SignDialog";
import { showNewFingerprint } from "./Fingerprint";
import { type Close, KeyForm } from "./KeyForm";

export async function setUpPassphrase(): Promise<void> {
  const changed = await showDialog<Schema["Keys"]>((close) => <SetUpDialog close={close} />);
  if (changed) await showNewFingerprint(changed.fingerprint);
}

export async function startAgain(): Promise<void> {
  const changed = await showDialog<Schema["Keys"]>((close) => <StartAgainDialog close={close} />);
  if (changed) await showNewFingerprint(changed.fingerprint);
}

export async function changePassphrase(): Promise<void> {
  if (await showDialog((close) => <ChangeDialog close={close} />)) toast("The passphrase was changed.");
}

export async function addPassphrase(): Promise<void> {
  if (await showDialog((close) => <AddDialog close={close} />)) toast("The key was added.");
}

interface NewPassphrase {
  fields: JSX.Element;
  /** True once it has been typed twice alike. */
  ready: boolean;
  options: { project: string; headers: Record<string, string> };
}

const advisableLength = 15;

function toned(tone: Tone, text: string): JSX.Element {
  return <span class={`key-advice ${tone}`}>{text}</span>;
}

function useNewPassphrase(autofocus = false): NewPassphrase {
  const [typed, setTyped] = useState("");
  const [retyped, setRetyped] = useState("");
  const [chosen, again] = [typed.trim(), retyped.trim()];
  const advice =
    chosen && [...chosen].length < advisableLength
      ? toned("amber", "That is short. A program that reads the key's file could guess it.")
      : "Five unrelated words make a good one. It cannot be recovered.";
  const likeness =
    chosen === again ? toned("green", "The two are the same.") : toned("amber", "The two are not the same.");
  const secret = { type: "password", autocomplete: "new-password" } as const;
  return {
    ready: chosen !== "" && chosen === again,
    options: { project: "", headers: { "Tieout-New-Passphrase": encodeURIComponent(chosen) } },
    fields: (
      <>
        <TextField
          {...secret}
          label="New passphrase"
          help={advice}
          autofocus={autofocus}
          value={typed}
          onChange={setTyped}
        />
        <TextField {...secret} label="The same again" help={again && likeness} value={retyped} onChange={setRetyped} />
      </>
    ),
  };
}

function SetUpDialog({ close }: { close: Close }): JSX.Element {
  const { fields, ready, options } = useNewPassphrase(true);
  return (
    <KeyForm
      title="Set up a passphrase"
      verb="Create the key"
      ready={ready}
      change={() => call("owner_init", {}, options)}
      close={close}
    >
      <p>Every decision will need it. Keep it where no program on this machine can read it.</p>
      {fields}
    </KeyForm>
  );
}

function ChangeDialog({ close }: { close: Close }): JSX.Element {
  const [current, setCurrent] = useState("");
  const { fields, ready, options } = useNewPassphrase();
  const change = async (): Promise<Schema["Keys"]> => {
    const proof = passphraseProof(current);
    if (!isOwner()) await becomeOwner(proof);
    return call("owner_passphrase", {}, { ...options, headers: { ...options.headers, ...proof } });
  };
  return (
    <KeyForm title="Change a passphrase" verb="Change it" ready={ready && current !== ""} change={change} close={close}>
      <p>A backup of the key still opens with the old one. If that may be known, add a new key and revoke this one.</p>
      <TextField
        label="Current passphrase"
        type="password"
        autocomplete="current-password"
        autofocus
        value={current}
        onChange={setCurrent}
      />
      {fields}
    </KeyForm>
  );
}

function AddDialog({ close }: { close: Close }): JSX.Element {
  const [name, setName] = useState("");
  const { fields, ready, options } = useNewPassphrase();
  return (
    <KeyForm
      title="Add a key with a passphrase"
      verb="Add the key"
      ready={ready && name.trim() !== ""}
      change={() => ownerCall("owner_add_key", { name: name.trim() }, options)}
      close={close}
    >
      <p>It is kept on this machine, and can do all that your other keys can. You then confirm it with one of those.</p>
      <TextField
        label="Name"
        placeholder="Spare"
        help="Those who read your records can see this name."
        autofocus
        value={name}
        onChange={setName}
      />
      {fields}
    </KeyForm>
  );
}

function StartAgainDialog({ close }: { close: Close }): JSX.Element {
  const [agreed, setAgreed] = useState(false);
  const { fields, ready, options } = useNewPassphrase(true);
  return (
    <KeyForm
      title="Start again with a new key"
      verb="Start again"
      grave
      ready={ready && agreed}
      change={() => call("owner_recover", {}, options)}
      close={close}
    >
      <Notice tone="amber" title="You will have a new fingerprint.">
        Everyone who checks your records must be told it. Earlier records still verify under the old one. Each project
        releases nothing until you have reviewed its history.
      </Notice>
      {fields}
      <Checkbox checked={agreed} onChange={setAgreed}>
        I can use none of my keys
      </Checkbox>
    </KeyForm>
  );
}

import { Check, Download, KeyRound, type LucideIcon, ScanFace, ShieldAlert, ShieldCheck, X } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { call } from "../../api/client";
import { useAction } from "../../api/query";
import { isOwner } from "../../api/session";
import { framed } from "../../api/transport";
import { sentence } from "../../app/words";
import { Button } from "../../components/Button";
import { Card, Notice, type Tone } from "../../components/Layout";
import { ErrorNote } from "../../components/Status";
import { passkeyObstacle } from "../../owner/passkey";
import { FingerprintBox } from "./Fingerprint";
import { addPasskey } from "./PasskeyDialog";
import { setUpPassphrase } from "./passphraseDialogs";
import { useProtection } from "./queries";

export function Unprotected(): JSX.Element {
  const obstacle = passkeyObstacle();
  return (
    <Card title="Protection">
      <Level tone="amber" icon={ShieldAlert} title="Your approvals are not signed">
        Any program that runs as you, such as an agent, can approve its own work, and nobody can verify your records.
        Set up a key, and every decision in every project will need it.
      </Level>
      {isOwner() ? (
        <div class="key-halves">
          <Choice icon={KeyRound} title="A passphrase" about="Works here, in a terminal and inside other programs.">
            <Button kind="primary" onClick={setUpPassphrase}>
              Set up a passphrase
            </Button>
          </Choice>
          <Choice
            icon={ScanFace}
            title="A passkey"
            about={obstacle || "Windows Hello, Touch ID or a security key. Works only in the browser."}
          >
            <Button disabled={obstacle !== ""} onClick={() => addPasskey([])}>
              Set up a passkey
            </Button>
          </Choice>
        </div>
      ) : (
        <Notice tone="grey">The first key cannot be set up from inside another program. Open tieout itself.</Notice>
      )}
      <Guard />
    </Card>
  );
}

export function Protected({ fingerprint }: { fingerprint: string }): JSX.Element {
  const action = useAction();
  return (
    <Card title="Protection">
      <Level tone="green" icon={ShieldCheck} title="Your approvals are signed">
        Every decision, in every project, needs one of your keys, or a delegation that you have signed.
      </Level>
      <div class="key-halves">
        <Claims title="Your key stops other programs from" icon={Check} tone="green">
          {["Forging a record that verifies as yours", "Altering a signed decision unnoticed"]}
        </Claims>
        <Claims title="It does not stop a program that runs as you from" icon={X} tone="amber">
          {[
            "Writing to your files, which then fail verification",
            "Replacing your keys, which changes the fingerprint",
            "Logging your passphrase, or tricking you into signing",
          ]}
        </Claims>
      </div>
      <FingerprintBox fingerprint={fingerprint}>
        {!framed && (
          <Button icon={Download} busy={action.busy} onClick={() => action.run(downloadKeys)}>
            Export public keys
          </Button>
        )}
      </FingerprintBox>
      <ErrorNote error={action.error} />
      <Guard />
    </Card>
  );
}

/** The guard protects with a key or without, so it is told apart. */
function Guard(): JSX.Element | null {
  const { data } = useProtection();
  if (!data) return null;
  return (
    <p class="muted">
      <strong>Guard for agents.</strong> {sentence(data.guard)}
    </p>
  );
}

async function downloadKeys(): Promise<void> {
  const { text } = await call("owner_public_keys", {}, { project: "" });
  const link = document.createElement("a");
  link.href = `data:application/json,${encodeURIComponent(text)}`;
  link.download = "tieout-keys.json";
  link.click();
}

interface Titled {
  icon: LucideIcon;
  title: string;
  children: ComponentChildren;
}

function Level({ tone, icon: Icon, title, children }: Titled & { tone: Tone }): JSX.Element {
  return (
    <div class="key-level">
      <span class={`key-icon large ${tone}`}>
        <Icon size={24} aria-hidden="true" />
      </span>
      <div>
        <h3>{title}</h3>
        <p class="muted">{children}</p>
      </div>
    </div>
  );
}

function Choice({ icon: Icon, title, about, children }: Titled & { about: string }): JSX.Element {
  return (
    <div class="key-choice">
      <h3 class="row">
        <Icon size={18} aria-hidden="true" />
        {title}
      </h3>
      <p class="muted">{about}</p>
      {children}
    </div>
  );
}

function Claims({ tone, icon: Icon, title, children }: Titled & { tone: Tone; children: string[] }): JSX.Element {
  return (
    <div class={`stack tight key-claims ${tone}`}>
      <h3>{title}</h3>
      <ul>
        {children.map((claim) => (
          <li key={claim}>
            <Icon size={16} aria-hidden="true" />
            {claim}
          </li>
        ))}
      </ul>
    </div>
  );
}

import { KeyRound, type LucideIcon, MessageSquareShare, Plus, ScanFace } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { isOwner } from "../../api/session";
import type { Schema } from "../../api/types";
import { capital, when } from "../../app/words";
import { Button } from "../../components/Button";
import { Badge, Card } from "../../components/Layout";
import { passkeyObstacle } from "../../owner/passkey";
import { addPasskey } from "./PasskeyDialog";
import { addPassphrase, changePassphrase, startAgain } from "./passphraseDialogs";
import { revoke } from "./RevokeDialog";

type Owner = Schema["Keys"];

/** tieout calls the key that it makes at the start "first". */
function nameOf(key: Schema["KeyInfo"]): string {
  return key.name === "first" && !key.passkey ? "First key" : key.name;
}

function added(owner: Owner, entry: { id: string; added: string; added_by: string }): string {
  const signer = owner.keys.find((key) => key.id === entry.added_by && key.id !== entry.id);
  return `added ${when(entry.added)}${signer ? ` with “${nameOf(signer)}”` : ""}`;
}

export function KeyList({ owner }: { owner: Owner }): JSX.Element {
  const inForce = owner.keys.filter((key) => !key.revoked);
  const obstacle = passkeyObstacle();
  const actions = (
    <>
      {inForce.some((key) => key.here) && <Button onClick={changePassphrase}>Change passphrase</Button>}
      <Button icon={Plus} onClick={addPassphrase}>
        Add a passphrase
      </Button>
      <Button icon={Plus} disabled={obstacle !== ""} onClick={() => addPasskey(owner.keys)}>
        Add a passkey
      </Button>
    </>
  );
  const notes = [
    inForce.length === 1 && "Add a second key: if you lose your only one, you must start again.",
    inForce.every((key) => key.passkey) && "Deciding in a terminal, or inside another program, takes a passphrase.",
    obstacle,
  ];
  return (
    <Card title="Your keys" actions={actions} flush>
      <ul class="rows key-rows">
        {owner.keys.map((key) => (
          <Row
            key={key.id}
            icon={key.passkey ? ScanFace : KeyRound}
            name={nameOf(key)}
            entry={key}
            onRevoke={inForce.length > 1 ? () => revoke(key.id, `the key “${nameOf(key)}”`) : undefined}
          >
            {key.passkey ? "Passkey" : key.here ? "Passphrase" : "Passphrase, kept elsewhere"}, {added(owner, key)}
          </Row>
        ))}
      </ul>
      <footer class="row key-foot">
        <small class="grow">{notes.filter(Boolean).join(" ") || "Any key in force can sign."}</small>
        {isOwner() && (
          <Button kind="quiet" onClick={startAgain}>
            Lost every key?
          </Button>
        )}
      </footer>
    </Card>
  );
}

export function Delegations({ owner }: { owner: Owner }): JSX.Element {
  return (
    <Card title="Delegations" flush>
      <ul class="rows key-rows">
        {owner.delegations.map((delegation) => {
          const who = `${delegation.user ? `user ${delegation.user}` : "anyone"} on ${delegation.channel}`;
          return (
            <Row
              key={delegation.id}
              icon={MessageSquareShare}
              name={capital(who)}
              entry={delegation}
              onRevoke={() => revoke(delegation.id, `the delegation to ${who}`)}
            >
              For decisions of the kind “{delegation.kind}”, {added(owner, delegation)}
            </Row>
          );
        })}
      </ul>
      <footer class="key-foot">
        <small>
          A delegated decision takes effect without your key, and never verifies as yours. A program that runs as you
          could pose as the channel.
        </small>
      </footer>
    </Card>
  );
}

interface RowProps {
  icon: LucideIcon;
  name: string;
  entry: { id: string; revoked: boolean };
  onRevoke?: () => void;
  children: ComponentChildren;
}

function Row({ icon: Icon, name, entry, onRevoke, children }: RowProps): JSX.Element {
  return (
    <li>
      <span class={`key-icon ${entry.revoked ? "grey" : "blue"}`}>
        <Icon size={18} aria-hidden="true" />
      </span>
      <div>
        <div class="row">
          <strong class={entry.revoked ? "muted" : undefined}>{name}</strong>
          <Badge tone={entry.revoked ? "grey" : "green"}>{entry.revoked ? "Revoked" : "In force"}</Badge>
        </div>
        <small>{children}</small>
        <small>
          <code>{entry.id}</code>
        </small>
      </div>
      {onRevoke && !entry.revoked && (
        <Button kind="danger" label={`Revoke ${name}`} onClick={onRevoke}>
          Revoke
        </Button>
      )}
    </li>
  );
}

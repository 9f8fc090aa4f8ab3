// The browser's half of a passkey: making one, and having one sign.
import { cancelled, Failure, failureOf } from "../api/failure";
import { framed } from "../api/transport";
import type { Input, Schema } from "../api/types";

/** The headers by which a call shows that it is the owner's. */
export type Proof = Record<string, string>;

const relyingParty = "localhost";
/** Shorter than the life of tieout's challenge, so that the browser gives up first. */
const timeout = 4 * 60_000;
const algorithms = { ES256: -7, EdDSA: -8, RS256: -257 };

/** Says why this page cannot use a passkey, or returns "". */
export function passkeyObstacle(): string {
  if (framed) return "Passkeys do not work inside another program. To use one, open tieout itself.";
  if (location.hostname !== relyingParty) {
    return `Passkeys do not work at ${location.hostname}. To use one, open tieout at localhost.`;
  }
  return "PublicKeyCredential" in window ? "" : "This browser does not have passkeys.";
}

/** Has the device make a passkey. It is not one of the owner's keys until tieout has added it. */
export async function createPasskey(name: string, keys: Schema["KeyInfo"][]): Promise<Input<"owner_add_passkey">> {
  const label = `tieout: ${name}`;
  const made = await prompt(
    navigator.credentials.create({
      publicKey: {
        rp: { id: relyingParty, name: "tieout" },
        // A device replaces a passkey that has the same user id, and that one may be in force for other state.
        user: { id: randomBytes(), name: label, displayName: label },
        // Nothing is attested, so nothing reads this.
        challenge: randomBytes(),
        pubKeyCredParams: Object.values(algorithms).map((alg) => ({ type: "public-key", alg })),
        authenticatorSelection: { userVerification: "required", residentKey: "preferred" },
        excludeCredentials: keys.flatMap((key) => (key.credential && !key.revoked ? [descriptor(key.credential)] : [])),
        attestation: "none",
        timeout,
      },
    }),
  );
  const publicKey = (made.response as AuthenticatorAttestationResponse).getPublicKey();
  if (!publicKey) throw new Failure("bad_passkey", "the browser did not give the passkey's public key", "try another");
  return { name, public: toBase64(publicKey), credential: toBase64(made.rawId) };
}

/** Makes a call, and has the passkey answer each challenge that it comes back with. */
export async function signWithPasskey<Result>(
  credential: string,
  attempt: (proof: Proof) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  let proof: Proof = { "Tieout-Passkey": credential };
  for (;;) {
    try {
      return await attempt(proof);
    } catch (thrown) {
      const { challenge } = failureOf(thrown);
      if (!challenge) throw thrown;
      proof = { "Tieout-Assertion": await assert(credential, challenge, signal) };
    }
  }
}

async function assert(credential: string, challenge: string, signal?: AbortSignal): Promise<string> {
  const answer = await prompt(
    navigator.credentials.get({
      signal,
      publicKey: {
        rpId: relyingParty,
        challenge: fromBase64(challenge),
        allowCredentials: [descriptor(credential)],
        userVerification: "required",
        timeout,
      },
    }),
  );
  const response = answer.response as AuthenticatorAssertionResponse;
  return JSON.stringify({
    authenticator_data: toBase64(response.authenticatorData),
    client_data: toBase64(response.clientDataJSON),
    signature: toBase64(response.signature),
  });
}

/** Waits for the browser's own dialog, and words its refusals. */
async function prompt(asking: Promise<Credential | null>): Promise<PublicKeyCredential> {
  const answer = await asking.catch((thrown) => (thrown instanceof Error ? thrown.name : null));
  if (answer && typeof answer !== "string") return answer as PublicKeyCredential;
  if (answer === "AbortError") throw cancelled();
  if (answer === "InvalidStateError") {
    throw new Failure("passkey_refused", "this device holds one of your passkeys already", "choose another device");
  }
  // Browsers do not say which it was, so that a page cannot probe for passkeys.
  throw new Failure(
    "passkey_refused",
    "the passkey did not answer, so nothing was done",
    "it was cancelled, took too long, is on another device, or could not confirm that it is you",
  );
}

function descriptor(credential: string): PublicKeyCredentialDescriptor {
  return { type: "public-key", id: fromBase64(credential) };
}

function randomBytes(): Uint8Array<ArrayBuffer> {
  return crypto.getRandomValues(new Uint8Array(16));
}

function toBase64(data: ArrayBuffer): string {
  return btoa(String.fromCharCode(...new Uint8Array(data)));
}

/** Takes base64url too. */
function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
}

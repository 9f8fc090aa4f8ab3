import { type CallOptions, call } from "../api/client";
import { failureOf } from "../api/failure";
import { becomeOwner, isOwner } from "../api/session";
import type { Input, Operation, Output } from "../api/types";
import type { Proof } from "./passkey";
import { withKey } from "./SignDialog";

export interface OwnerCallOptions extends CallOptions {
  /** The id of a key that may not sign this, such as the one that it revokes. */
  passOver?: string;
}

/** Calls an operation that needs the owner, asking for a key if tieout wants one. The passphrase is never kept. */
export async function ownerCall<Name extends Operation>(
  name: Name,
  input: Input<Name>,
  { passOver, ...options }: OwnerCallOptions = {},
): Promise<Output<Name>> {
  const attempt = (proof: Proof): Promise<Output<Name>> =>
    call(name, input, { ...options, headers: { ...options.headers, ...proof } });
  if (!isOwner()) {
    const proving = async (proof: Proof): Promise<Output<Name>> => {
      await becomeOwner(proof);
      return attempt(proof);
    };
    return withKey("Show that you are the owner", proving, passOver);
  }
  try {
    return await attempt({});
  } catch (thrown) {
    if (failureOf(thrown).code !== "needs_key") throw thrown;
    return withKey("Sign with your key", attempt, passOver);
  }
}

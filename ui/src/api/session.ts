import { signal } from "@preact/signals";
import { recall, remember } from "../app/storage";
import { Failure, failureOf } from "./failure";
import { framed, type Request, send } from "./transport";
import type { Schema } from "./types";

export interface Session {
  role: "reader" | "agent" | "owner";
  user: string;
}

/** Who is signed in, or why nobody is. It is undefined until that is known. */
export const session = signal<Session | Failure | undefined>(undefined);

/** False while tieout does not answer. */
export const reachable = signal(true);

let token = "";

/** Sends one signed-in request, and throws its Failure. */
export async function request<Body>(
  method: Request["method"],
  path: string,
  input?: unknown,
  headers: Record<string, string> = {},
): Promise<Body> {
  const reply = await send({
    method,
    path,
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }), ...headers },
    body: input === undefined ? null : JSON.stringify(input),
  });
  if (reply.status === 200) {
    reachable.value = true;
    return reply.body as Body;
  }
  const error = (reply.body as Schema["WebFailure"] | null)?.error;
  reachable.value = Boolean(error);
  if (!error) throw new Failure("unreachable", "tieout is not answering", "start it again");
  const failure = new Failure(error.code, error.message, error.hint, error.challenge);
  if (reply.status === 401) session.value = failure;
  throw failure;
}

function adopt(given: Session & { token?: string }): void {
  token = given.token ?? token;
  if (!framed) remember("token", token);
  session.value = { role: given.role, user: given.user };
}

/** Signs in with an address's one-time code, or else with the token that an earlier tab kept. */
export async function signIn(code: string | undefined): Promise<void> {
  token = framed ? "" : recall("token");
  try {
    adopt(await (code ? request<Session>("POST", "/session", { code }) : request<Session>("GET", "/session")));
  } catch (thrown) {
    if (code && token) return signIn(undefined); // the address was opened a second time in the same browser
    session.value = failureOf(thrown);
  }
}

/** Makes a framed page the owner's. The headers carry the proof. */
export async function becomeOwner(headers: Record<string, string>): Promise<void> {
  adopt(await request<Session>("POST", "/session/owner", {}, headers));
}

export function isOwner(): boolean {
  const now = session.value;
  return now !== undefined && !(now instanceof Failure) && now.role === "owner";
}

export async function quit(): Promise<void> {
  await request("POST", "/quit", {});
  session.value = new Failure("stopped", "tieout has stopped", "you can close this tab");
}

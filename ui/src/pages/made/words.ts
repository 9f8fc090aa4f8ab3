import type { Schema } from "../../api/types";
import type { Look } from "../../documents/status";

export type Deliverable = Schema["RoomDeliverable"];
export type Figure = Schema["PreviewFigure"];

const notReviewed: Look = { tone: "blue", words: "Not reviewed" };

/** In the filter's order. */
export const statuses: Record<string, Look> = {
  not_reviewed: notReviewed,
  changed_since_approval: { tone: "amber", words: "Changed since approval" },
  approved: { tone: "green", words: "Approved" },
  missing: { tone: "red", words: "Missing" },
};

export function statusOf({ status }: { status: string }): Look {
  return statuses[status] ?? notReviewed;
}

export function awaits({ status }: { status: string }): boolean {
  return status === "not_reviewed" || status === "changed_since_approval";
}

/** How a figure is underlined. No two differ by colour alone. */
export interface ProofLook extends Look {
  line: "solid" | "double" | "dotted" | "wavy";
}

/** The most pressing first. */
export const proofs = {
  not_verified: { tone: "red", words: "Not verified", line: "wavy" },
  estimate: { tone: "amber", words: "Called an estimate", line: "dotted" },
  calculation_verified: { tone: "blue", words: "Calculation verified", line: "double" },
  supported: { tone: "green", words: "Supported", line: "solid" },
} as const satisfies Record<string, ProofLook>;

export function proofOf({ status, estimate }: Figure): ProofLook {
  if (status === "supported" || status === "calculation_verified") return proofs[status];
  return estimate ? proofs.estimate : proofs.not_verified;
}

export function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_500 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

const changes: Record<string, string> = { created: "Made", modified: "Changed", deleted: "Deleted" };

/** Says what the agent did to a file. */
export function deed({ change, subagent, tool, registered }: Deliverable): string {
  const verb = changes[change];
  if (!verb) return registered ? "Registered for review" : "Reviewed";
  return `${verb} by ${subagent ? "a sub-agent" : "an agent"}${tool ? ` with ${tool}` : ", in a release"}`;
}

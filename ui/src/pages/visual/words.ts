import type { Schema } from "../../api/types";
import type { Look } from "../../documents/status";

export const extension = ".scene.json";

export function titleOf(file: string): string {
  return file.slice(0, -extension.length);
}

export function stateOf(page: Pick<Schema["ListedPage"], "changed" | "waiting" | "obstacle">): Look {
  if (page.obstacle) {
    return page.obstacle.code === "issued"
      ? { tone: "grey", words: "Issued" }
      : { tone: "red", words: "Cannot be edited" };
  }
  if (page.waiting) return { tone: "blue", words: "Waiting for approval" };
  return page.changed ? { tone: "amber", words: "Draft" } : { tone: "green", words: "Saved" };
}

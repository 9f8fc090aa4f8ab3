import { type Query, useQuery } from "../../api/query";
import type { Schema } from "../../api/types";

export function useOwnerKeys(): Query<Schema["Keys"]> {
  return useQuery("owner_show", {}, { project: "", follow: "state" });
}

export function useProtection(): Query<Schema["Protection"]> {
  return useQuery("protection", {}, { project: "", follow: "state" });
}

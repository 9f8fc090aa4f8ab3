import { type Query, useQuery } from "../api/query";
import type { Schema } from "../api/types";
import { route } from "./router";

export function useProjects(): Query<Schema["ProjectList"]> {
  return useQuery("projects", {}, { project: "" });
}

/** The page's project, once the list has arrived. */
export function useProject(): Schema["KnownProject"] | undefined {
  return useProjects().data?.projects.find((project) => project.id === route.value.project);
}

export function useInbox(): Query<Schema["Items"]> {
  return useQuery("inbox", {}, { project: "", follow: "state" });
}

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

/** The page that a project opens on. */
export function firstPage(projects: Schema["KnownProject"][], id: string): string {
  return projects.some((project) => project.id === id && project.board) ? "board" : "overview";
}

export function useInbox(): Query<Schema["Items"]> {
  return useQuery("inbox", {}, { project: "", follow: "state" });
}

/** The releases that wait in the page's project. */
export function useWaitingReleases(): Schema["Item"][] {
  return (
    useInbox().data?.items.filter(({ kind, project }) => kind === "release" && project.id === route.value.project) ?? []
  );
}

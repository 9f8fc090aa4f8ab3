import { Check, Menu, X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Schema } from "../api/types";
import { Link } from "../components/Button";
import { type Choices, Select } from "../components/Fields";
import { type Group, needsProject, pages } from "../routes";
import { firstPage, useInbox, useProjects } from "./projects";
import { go, route } from "./router";
import { baseName, number } from "./words";

export function Brand({ heading }: { heading?: boolean }): JSX.Element {
  const Name = heading ? "h1" : "span";
  return (
    <div class="brand">
      <span class="brand-mark">
        <Check size={16} strokeWidth={3.2} aria-hidden="true" />
      </span>
      <Name>tieout</Name>
    </div>
  );
}

/** Folders of one name are told apart by the folders that they are in. */
function projectChoices(projects: Schema["KnownProject"][]): Choices {
  return projects.map(({ id, name, path, sample }) => {
    const shared = projects.some((other) => other.id !== id && other.name === name);
    return [id, sample ? `${name} (sample)` : shared ? `${name} in ${baseName(path.slice(0, -name.length))}` : name];
  });
}

export function Sidebar(): JSX.Element {
  const { project, page } = route.value;
  const projects = useProjects().data?.projects ?? [];
  const [open, setOpen] = useState(false);
  // biome-ignore lint/correctness/useExhaustiveDependencies: going anywhere closes the menu
  useEffect(() => setOpen(false), [route.value]);
  const groups = [...new Set(pages.filter(needsProject).map((entry) => entry.group))];
  const known = projects.some(({ id }) => id === project);
  const switchTo = (id: string): void => {
    const stays = pages.some((entry) => entry.page === page && needsProject(entry));
    if (id) go({ project: id, page: stays ? page : firstPage(projects, id) });
  };
  return (
    <header class={open ? "sidebar open" : "sidebar"}>
      <div class="sidebar-head">
        <Brand />
        <button type="button" class="menu-button" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? <X size={18} aria-hidden="true" /> : <Menu size={18} aria-hidden="true" />} Menu
        </button>
      </div>
      <nav aria-label="Pages">
        <Links group="top" />
        {projects.length > 0 && (
          <Select
            label="Project"
            value={known ? project : ""}
            onChange={switchTo}
            choices={[...(known ? [] : [["", "Choose…"] as const]), ...projectChoices(projects)]}
          />
        )}
        {known &&
          groups.map((group) => (
            <div key={group}>
              <p class="nav-group">{group}</p>
              <Links group={group} />
            </div>
          ))}
        <div class="nav-foot">
          <Links group="foot" />
        </div>
      </nav>
    </header>
  );
}

function Links({ group }: { group: Group }): JSX.Element {
  return (
    <ul>
      {pages
        .filter((entry) => entry.group === group)
        .map(({ page, title, icon: Icon }) => (
          <li key={page}>
            <Link to={{ page }} current={route.value.page === page}>
              <Icon size={17} aria-hidden="true" />
              {title}
              {page === "inbox" && <Waiting />}
            </Link>
          </li>
        ))}
    </ul>
  );
}

function Waiting(): JSX.Element | null {
  const waiting = useInbox().data?.items.length;
  return waiting ? <span class="nav-count">{number(waiting)}</span> : null;
}

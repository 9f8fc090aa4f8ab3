import {
  ArchiveRestore,
  BookCopy,
  ClipboardCheck,
  FileSearch,
  FolderPlus,
  Hash,
  History,
  Inbox,
  LayoutDashboard,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
  PackageOpen,
  RefreshCw,
  Settings,
  Shapes,
  ShieldCheck,
  Users,
  Waypoints,
} from "lucide-preact";
import type { FunctionComponent } from "preact";
import { BoardPage } from "./pages/board/BoardPage";
import { ChangesPage } from "./pages/changes/ChangesPage";
import { CheckPage } from "./pages/check/CheckPage";
import { FiguresPage } from "./pages/figures/FiguresPage";
import { InboxPage } from "./pages/inbox/InboxPage";
import { MadePage } from "./pages/made/MadePage";
import { MapPage } from "./pages/map/MapPage";
import { OpenPage } from "./pages/open/OpenPage";
import { OverviewPage } from "./pages/overview/OverviewPage";
import { QuestionsPage } from "./pages/questions/QuestionsPage";
import { RecipesPage } from "./pages/recipes/RecipesPage";
import { ReleasesPage } from "./pages/releases/ReleasesPage";
import { ReviewPage } from "./pages/review/ReviewPage";
import { RoomPage } from "./pages/room/RoomPage";
import { BeforeImagesPage } from "./pages/rules/BeforeImagesPage";
import { RulesPage } from "./pages/rules/RulesPage";
import { SettingsPage } from "./pages/settings/SettingsPage";
import { PagesPage } from "./pages/visual/PagesPage";

/** The sidebar's groups. Pages of "top" and "foot" need no project. */
export type Group = "top" | "Documents" | "Requirements" | "Agents" | "History" | "foot";

export interface PageEntry {
  /** Its name in the address. */
  page: string;
  title: string;
  icon: LucideIcon;
  group: Group;
  component: FunctionComponent;
}

/** Every page, in the sidebar's order. */
export const pages: PageEntry[] = [
  { page: "inbox", title: "Needs you", icon: Inbox, group: "top", component: InboxPage },
  { page: "overview", title: "Overview", icon: LayoutDashboard, group: "Documents", component: OverviewPage },
  { page: "questions", title: "Questions", icon: MessageCircleQuestion, group: "Documents", component: QuestionsPage },
  { page: "changes", title: "Changes", icon: RefreshCw, group: "Documents", component: ChangesPage },
  { page: "map", title: "Change map", icon: Waypoints, group: "Documents", component: MapPage },
  { page: "review", title: "Review room", icon: FileSearch, group: "Documents", component: ReviewPage },
  { page: "figures", title: "Figures", icon: Hash, group: "Documents", component: FiguresPage },
  { page: "pages", title: "Pages", icon: Shapes, group: "Documents", component: PagesPage },
  { page: "check", title: "Tie-out", icon: ListChecks, group: "Documents", component: CheckPage },
  { page: "releases", title: "Releases", icon: History, group: "History", component: ReleasesPage },
  { page: "recipes", title: "Recipes", icon: BookCopy, group: "History", component: RecipesPage },
  { page: "board", title: "Board", icon: ClipboardCheck, group: "Requirements", component: BoardPage },
  { page: "room", title: "The Room", icon: Users, group: "Agents", component: RoomPage },
  { page: "made", title: "Made", icon: PackageOpen, group: "Agents", component: MadePage },
  { page: "rules", title: "Rules", icon: ShieldCheck, group: "Agents", component: RulesPage },
  { page: "before-images", title: "Before-images", icon: ArchiveRestore, group: "Agents", component: BeforeImagesPage },
  { page: "open", title: "Add a folder", icon: FolderPlus, group: "foot", component: OpenPage },
  { page: "settings", title: "Settings", icon: Settings, group: "foot", component: SettingsPage },
];

export function needsProject(entry: PageEntry): boolean {
  return entry.group !== "top" && entry.group !== "foot";
}

import {
  Bell,
  CalendarClock,
  ListChecks,
  ChartColumn,
  ClipboardCheck,
  GitCompareArrows,
  House,
  Inbox,
  LibraryBig,
  Play,
  Plug,
  ScrollText,
  Settings,
  Signpost,
} from "lucide-react";

import { phrase } from "@/lib/platform/messages/message";

export const DESTINATIONS = {
  "/": { label: phrase("Overview"), Icon: House },
  "/skills": { label: phrase("Catalog"), Icon: LibraryBig },
  "/routing": { label: phrase("Routing"), Icon: Signpost },
  "/runs": { label: phrase("Runs"), Icon: Play },
  "/tasks": { label: phrase("Tasks"), Icon: ListChecks },
  "/schedules": { label: phrase("Schedules"), Icon: CalendarClock },
  "/approvals": { label: phrase("Approvals"), Icon: Inbox },
  "/conflicts": { label: phrase("Conflicts"), Icon: GitCompareArrows },
  "/usage": { label: phrase("Usage"), Icon: ChartColumn },
  "/skill-audit": { label: phrase("Skill audit"), Icon: ClipboardCheck },
  "/audit": { label: phrase("Audit log"), Icon: ScrollText },
  "/connect": { label: phrase("Connect"), Icon: Plug },
  "/notifications": { label: phrase("Notifications"), Icon: Bell },
  "/settings": { label: phrase("Settings"), Icon: Settings },
};

export interface NavItem {
  href: keyof typeof DESTINATIONS;
  count?: number;
}

import { type Message, phrase } from "@/lib/platform/messages/message";

export const ROLES = ["viewer", "operator", "publisher", "approver", "auditor", "admin"] as const;
export type Role = (typeof ROLES)[number];

/** The one table of who may do what. An admin may do all of it. */
const PERMISSIONS = {
  "skills.read": {
    name: phrase("Browse skills"),
    roles: ["viewer", "operator", "publisher", "approver", "auditor"],
  },
  "skills.publish": { name: phrase("Publish skills"), roles: ["publisher"] },
  "skills.inspect": {
    name: phrase("Read a server-only skill's files"),
    roles: ["publisher", "approver", "auditor"],
  },
  "installs.read": {
    name: phrase("View who has a skill installed"),
    roles: ["publisher", "approver", "auditor"],
  },
  "sources.read": { name: phrase("View sources"), roles: ["publisher", "approver", "auditor"] },
  "connections.read": {
    name: phrase("View connections and secret names"),
    roles: ["publisher", "approver", "auditor"],
  },
  "routes.read": { name: phrase("Read other people's routed requests"), roles: ["publisher", "auditor"] },
  "feedback.read": {
    name: phrase("Read other people's feedback comments"),
    roles: ["publisher", "approver", "auditor"],
  },
  "versions.review": { name: phrase("Review versions"), roles: ["approver"] },
  "runs.start": { name: phrase("Run skills"), roles: ["operator", "publisher", "approver"] },
  "runs.readOwn": { name: phrase("View runs"), roles: ["operator", "publisher", "approver", "auditor"] },
  "runs.readAll": { name: phrase("View other people's runs"), roles: ["approver", "auditor"] },
  "runs.decide": { name: phrase("Approve or reject runs"), roles: ["approver"] },
  "audit.read": { name: phrase("Read the audit log"), roles: ["auditor"] },
  "people.read": { name: phrase("View people and their roles"), roles: ["auditor"] },
  "health.read": { name: phrase("View system health"), roles: ["auditor"] },
  "people.manage": { name: phrase("Manage people"), roles: [] },
  "settings.manage": { name: phrase("Change settings"), roles: [] },
} satisfies Record<string, { name: Message; roles: Role[] }>;

export type Permission = keyof typeof PERMISSIONS;

export const ROLE_NAMES: Record<Role, Message> = {
  viewer: phrase("Viewer"),
  operator: phrase("Operator"),
  publisher: phrase("Publisher"),
  approver: phrase("Approver"),
  auditor: phrase("Auditor"),
  admin: phrase("Admin"),
};

export const ROLE_SUMMARIES: Record<Role, Message> = {
  viewer: phrase("Can browse skills, usage and conflicts"),
  operator: phrase("Can also run skills and view their own runs"),
  publisher: phrase("Can run, publish and release skills"),
  approver: phrase("Can run skills, review versions and approve runs"),
  auditor: phrase("Can view everything, but change nothing"),
  admin: phrase("Has full access, and manages people"),
};

export function rolesWith(permission: Permission): Role[] {
  return [...PERMISSIONS[permission].roles, "admin"];
}

export function permissionName(permission: Permission): Message {
  return PERMISSIONS[permission].name;
}

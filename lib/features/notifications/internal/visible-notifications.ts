import type { Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";

/** A notification is hidden once its reader has lost access to its namespace. */
export function visibleNotifications(person: Person) {
  return {
    userId: person.id,
    OR: [{ namespace: null }, { namespace: { in: [...person.rolesByNamespace.keys()] } }],
  };
}

export function countUnreadOf(db: Db, person: Person): Promise<number> {
  return db.notification.count({ where: { ...visibleNotifications(person), readAt: null } });
}

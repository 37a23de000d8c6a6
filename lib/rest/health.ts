import { database, databaseNow } from "@/lib/infra/database";

export async function answerHealth(): Promise<Response> {
  const ready = await databaseNow(database()).then(Boolean, () => false);
  return Response.json({ ready }, { status: ready ? 200 : 503 });
}

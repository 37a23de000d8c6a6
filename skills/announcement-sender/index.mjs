/**
 * @param {{ to: string[], subject: string, message: string, priority: "normal" | "urgent" }} input
 * @param {{ inbox: { send: (to: string[], text: string) => Promise<{ to: string[] }> } }} skillyard
 */
export async function main({ to, subject, message, priority }, { inbox }) {
  const heading = priority === "urgent" ? `Urgent: ${subject}` : subject;
  const sent = await inbox.send(to, `${heading}\n\n${message}`);
  const people = sent.to.length === 1 ? "1 person" : `${sent.to.length} people`;
  return { status: "success", content: `Announced to ${people}.`, sent_to: sent.to };
}

/** A proposal has its draft's id. Closing it finds the notifications to clear by this link. */
export const proposalLink = (id: string) => `/drafts/${id}/proposal`;

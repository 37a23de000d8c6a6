export { handleRevocation as POST } from "@/lib/surfaces/oauth/endpoints";

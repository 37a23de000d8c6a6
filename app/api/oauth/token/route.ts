export { handleToken as POST } from "@/lib/surfaces/oauth/endpoints";

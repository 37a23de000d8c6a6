export { handleRegistration as POST } from "@/lib/surfaces/oauth/endpoints";

export { handleMetadata as GET } from "@/lib/surfaces/oauth/metadata";

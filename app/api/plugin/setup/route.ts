export { handlePluginSetup as GET } from "@/lib/surfaces/rest/plugin-setup";

export { handleClientPackage as GET } from "@/lib/surfaces/rest/client-package";

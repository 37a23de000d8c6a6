export { handleLanguage as GET } from "@/lib/surfaces/web/handle-language";

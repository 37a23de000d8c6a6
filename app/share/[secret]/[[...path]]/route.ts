export { handleShare as GET } from "@/lib/rest/handle-share";

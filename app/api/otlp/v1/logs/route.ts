export { handleLogs as POST } from "@/lib/surfaces/rest/handle-otlp";

export { handleMetrics as POST } from "@/lib/surfaces/rest/handle-otlp";

export { answerHealth as GET } from "@/lib/rest/health";

export { handleGit as GET, handleGit as POST } from "@/lib/surfaces/git/handle-git";

import { spawn } from "node:child_process";

/** A failure is ignored, because the address is printed too. */
export function openBrowser(address: string): void {
  const [program, ...args] = browserCommand();
  if (!program) return;
  spawn(program, [...args, address], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

function browserCommand(): string[] {
  const { BROWSER, SSH_CONNECTION, DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME } = process.env;
  if (BROWSER) return [BROWSER];
  // The browser would open on a screen that nobody is looking at.
  if (SSH_CONNECTION) return [];
  if (process.platform === "darwin") return ["open"];
  // Not `start`, whose shell would cut the address at the first &.
  if (process.platform === "win32" || WSL_DISTRO_NAME) return ["rundll32.exe", "url.dll,FileProtocolHandler"];
  return DISPLAY || WAYLAND_DISPLAY ? ["xdg-open"] : [];
}

// Package indexes on this machine, for the real pip and npm.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";

import { newFolder, tarGz, zip } from "./archives";
import type { Files } from "./files";
import { setEnv, startWeb } from "./servers";

export function filesIn(folder: string, prefix = ""): Files {
  const paths = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  const kept = paths.filter(
    (each) => !each.includes("__pycache__") && fs.statSync(path.join(folder, each)).isFile(),
  );
  return Object.fromEntries(kept.map((each) => [prefix + each, fs.readFileSync(path.join(folder, each))]));
}

/** Serves these packages, and any that this project has installed. Packages go to a data folder of the test's own. */
export async function startNpmRegistry(own: Record<string, Files> = {}) {
  const tarballs = new Map<string, Buffer>();
  const web = await startWeb({
    secure: false,
    isAllowed: false,
    async answer({ path: asked }, response) {
      const name = decodeURIComponent(asked.slice(1));
      if (tarballs.has(name)) return response.end(tarballs.get(name));
      const installed = path.join(PACKAGE_ROOT, "node_modules", name);
      const files = own[name] ?? (fs.existsSync(installed) && filesIn(installed));
      if (!files) return response.writeHead(404).end("{}");
      const manifest = JSON.parse(String(files["package.json"]));
      const file = `${name}/-/${path.basename(name)}-${manifest.version}.tgz`;
      tarballs.set(
        file,
        tarballs.get(file) ??
          (await tarGz(
            Object.fromEntries(Object.entries(files).map(([each, bytes]) => [`package/${each}`, bytes])),
          )),
      );
      const dist = {
        tarball: `${web.url}/${file}`,
        shasum: createHash("sha1").update(tarballs.get(file)!).digest("hex"),
      };
      return response.end(
        JSON.stringify({
          name,
          "dist-tags": { latest: manifest.version },
          versions: { [manifest.version]: { ...manifest, dist } },
        }),
      );
    },
  });
  const home = newFolder({ npmrc: "", "global-npmrc": "" });
  const settings = {
    SKILLYARD_HOME: home,
    npm_config_registry: web.url,
    npm_config_cache: path.join(home, "cache"),
    npm_config_userconfig: path.join(home, "npmrc"),
    npm_config_globalconfig: path.join(home, "global-npmrc"),
  };
  for (const [name, value] of Object.entries(settings)) {
    setEnv(name, value);
    if (name.startsWith("npm")) setEnv(name.toUpperCase(), value);
  }
  return web;
}

export function wheelOf(name: string, version: string, files: Files, metadata = ""): Promise<Buffer> {
  const about = `${name}-${version}.dist-info`;
  return zip({
    ...files,
    [`${about}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n${metadata}`,
    [`${about}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    [`${about}/RECORD`]: "",
  });
}

/** Serves wheels, by file name, as the admin's index. Its address holds a password. */
export async function startPythonIndex(wheels: Record<string, Buffer>) {
  const credential = "reader:made-up-password";
  const web = await startWeb({
    secure: false,
    isAllowed: false,
    answer({ path: asked, headers }, response) {
      if (headers.authorization !== `Basic ${btoa(credential)}`) return response.writeHead(401).end();
      const [, folder, name = ""] = asked.split("/");
      if (folder === "files")
        return response.writeHead(200, { "cache-control": "max-age=3600" }).end(wheels[name]);
      const files = Object.keys(wheels).filter((file) => file.startsWith(`${name.replaceAll("-", "_")}-`));
      const links = files.map((file) => `<a href="/files/${file}">${file}</a>`);
      return response.writeHead(200, { "content-type": "text/html" }).end(links.join(""));
    },
  });
  setEnv("SKILLYARD_PYTHON_INDEX", `http://${credential}@${web.host}/simple`);
  setEnv("PIP_NO_INDEX", "0");
  setEnv("SKILLYARD_HOME", newFolder());
  return web;
}

/** Points pip at a folder of these wheels and other files, and at nothing else. */
export async function offerWheels(wheels: Record<string, Files>, others: Files = {}): Promise<string> {
  const built: Files = {};
  for (const [name, files] of Object.entries(wheels)) {
    built[`${name}-1.0-py3-none-any.whl`] = await wheelOf(name, "1.0", files);
  }
  const folder = newFolder({ ...built, ...others });
  for (const [name, value] of Object.entries({
    PIP_NO_INDEX: "1",
    PIP_FIND_LINKS: folder,
    SKILLYARD_HOME: newFolder(),
  }))
    setEnv(name, value);
  return folder;
}

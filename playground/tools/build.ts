/** Builds the page into dist/, beside the compiled bindings. */

import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { build } from "esbuild";

import { load } from "../bindings/index.js";
import { examples } from "./examples.js";

const { metafile } = await build({
  entryPoints: ["page/index.html", "page/icon.svg", "page/style.css", "page/main.ts", "page/worker.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: ["chrome123", "firefox125", "safari17.5"],
  external: ["node:*"],
  loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
  assetNames: "[name]",
  define: { EXAMPLES: JSON.stringify(await examples()), SCHEMA: JSON.stringify((await load()).schema()) },
  logLevel: "warning",
});
await cp("bindings/generated", "dist/bindings/generated", { recursive: true });

// The licences of the bundled packages and fonts must be distributed with them.
const folders = Object.keys(metafile.inputs).flatMap(
  (input) => /^node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
);
const licences = [...new Set(folders)].sort().map(async (folder) => {
  return `${folder.replace("node_modules/", "")}\n\n${await readFile(join(folder, "LICENSE"), "utf8")}`;
});
await writeFile("dist/licenses.txt", (await Promise.all(licences)).join("\n\n"));

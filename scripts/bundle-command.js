// Joins the command with all that `filter` and `exec` need in process, and has src/cli/launcher.ts start it.
// The daemon, the client and the rule compiler stay the modules that they are, and load on demand.
import { chmodSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";

const MAIN = "dist/cli/main.js";
const BUNDLE = "dist/cli/bundle.cjs";
const LAZY_BUT_BUNDLED = ["./filter/run.js", "./exec/run.js"];
const BUNDLED_PACKAGES = ["commander", "get-east-asian-width"];

const fromMain = (path) => `./${relative(dirname(MAIN), path).replaceAll(sep, "/")}`;

/** A script has neither `import()` nor `import.meta`, so the launcher lends its own. */
function asPartOfScript({ path }) {
  const contents = readFileSync(path, "utf8")
    .replace(/^#!.*/, "")
    .replaceAll("import.meta.url", `new URL("${fromMain(path)}", mainUrl).href`)
    .replace(/\bimport\("(\.[^"]+)"\)/g, (call, specifier) => {
      const target = fromMain(resolve(dirname(path), specifier));
      return LAZY_BUT_BUNDLED.includes(target) ? call : `importFromMain("${target}")`;
    });
  return { contents };
}

const { outputFiles, metafile } = await build({
  entryPoints: [MAIN],
  bundle: true,
  platform: "node",
  format: "cjs",
  write: false,
  metafile: true,
  plugins: [{ name: "script", setup: (step) => step.onLoad({ filter: /[\\/]dist[\\/]/ }, asPartOfScript) }],
});

// Any other package that strays onto this path would slow every start, and be shipped without its licence.
for (const path of Object.keys(metafile.inputs)) {
  const name = /node_modules\/([^/]+)/.exec(path)?.[1];
  if (name && !BUNDLED_PACKAGES.includes(name)) throw new Error(`the command must load ${name} with import()`);
}

const licences = BUNDLED_PACKAGES.map((name) => {
  const licence = readdirSync(`node_modules/${name}`).find((file) => /^license/i.test(file));
  return `/* ${name}\n\n${readFileSync(`node_modules/${name}/${licence}`, "utf8")}*/\n`;
});
const source = `${licences.join("")}(function (require, importFromMain, mainUrl) {\n"use strict";\n${outputFiles[0].text}})`;
writeFileSync(BUNDLE, source);

// V8 compiles a function at its first call unless told otherwise, and rejects bytecode that was saved under other flags.
setFlagsFromString("--no-lazy");
const script = new Script(source, { filename: BUNDLE });
setFlagsFromString("--lazy");
writeFileSync(`${BUNDLE}.cache`, script.createCachedData());

renameSync("dist/cli/launcher.js", MAIN);
chmodSync(MAIN, 0o755);

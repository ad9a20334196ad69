// Joins the command with all that `filter` and `exec` need in process, and has src/cli/launcher.cts start it.
// The daemon, the client and the rule compiler stay the modules that they are, and load on demand.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { build } from "esbuild";

const MAIN = "dist/cli/main.js";
const BUNDLE = "dist/cli/bundle.cjs";
const MODULES = "dist/cli-modules";
const LAZY_BUT_BUNDLED = ["filter/run.js", "filter/worker.js", "exec/run.js"].map((name) => `../cli-modules/${name}`);
const BUNDLED_PACKAGES = ["commander", "get-east-asian-width"];

const fromMain = (path) => relative(dirname(MAIN), path).replaceAll(sep, "/");

/** A script has neither `import()` nor `import.meta`, so the launcher lends its own. */
function asPartOfScript({ path }) {
  const contents = readFileSync(path, "utf8")
    .replaceAll("import.meta.url", `new URL("${fromMain(path)}", mainUrl).href`)
    .replace(/\bimport\("(\.[^"]+)"\)/g, (call, specifier) => {
      const target = fromMain(resolve(dirname(path), specifier));
      return LAZY_BUT_BUNDLED.includes(target) ? call : `importFromMain("${target}")`;
    });
  return { contents };
}

// Starting Node's loader of ES modules takes a fifth as long as starting Node. So the launcher is CommonJS, which as
// main.js it can be only in a folder of its own.
renameSync(dirname(MAIN), MODULES);
mkdirSync(dirname(MAIN));
writeFileSync(`${dirname(MAIN)}/package.json`, '{ "type": "commonjs" }\n');
renameSync(`${MODULES}/launcher.cjs`, MAIN);
chmodSync(MAIN, 0o755);

const { outputFiles, metafile } = await build({
  entryPoints: [`${MODULES}/main.js`],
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

// Loading the bytecode of all functions costs more than compiling the few that a usual run, such as this one, misses.
writeFileSync(`${BUNDLE}.cache`, "");
execFileSync(process.execPath, ["scripts/cache-command.js", "filter", "-", "package.json"], {
  input: `\x1b[1mkey\x1b[m ghp_${"aB3".repeat(12)}\npassword=${"x7Q".repeat(4)}\n`,
  env: { ...process.env, NODE_OPTIONS: "" },
  stdio: ["pipe", "ignore", "inherit"],
});

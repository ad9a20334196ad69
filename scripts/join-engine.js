// Joins the engine's modules into dist/engine.js, and leaves in each one's place a module that hands on its exports.
//
// V8 looks up an imported or exported name at every use, but compiles a private constant into the code that uses it.
// In one module every name is private. Rollup is the bundler here because it keeps `const`, and esbuild does not.
import { writeFileSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { rollup } from "rollup";

const ENGINE = resolve("dist/engine.js");
/** The hot loops' constants. It has no state, so the engine may have a copy of its own. */
const BYTES = resolve("dist/bytes.js");

const isPackage = (specifier) => !/^[./]|^\w:\\/.test(specifier);
const specifierOf = (path, from) =>
  relative(dirname(from), path)
    .replaceAll(sep, "/")
    .replace(/^(?!\.)/, "./");

/** The files that one loads, itself included, each with the names that it exports. */
async function loadedBy(input) {
  const modules = new Map();
  const list = { name: "list", moduleParsed: ({ id, exports }) => void modules.set(id, exports) };
  await rollup({ input, external: isPackage, treeshake: false, plugins: [list] });
  return modules;
}

// The client must load no engine, so what the two share stays outside.
const shared = await loadedBy("dist/client/index.js");
const engine = await loadedBy("dist/formats/sanitize.js");
const joined = [...engine.keys()].filter((path) => !shared.has(path)).sort();

const imports = joined.map((path, index) => `import * as module${index} from "${specifierOf(path, ENGINE)}";\n`);
writeFileSync(ENGINE, `${imports.join("")}modules.push(${joined.map((_, index) => `module${index}`)});\n`);
const bundle = await rollup({
  input: ENGINE,
  external: (id, _importer, isResolved) => (isResolved ? id !== BYTES && shared.has(id) : isPackage(id)),
  makeAbsoluteExternalsRelative: true,
});
const [{ code }] = (await bundle.generate({ file: ENGINE })).output;
// In a function the constants also outlast esbuild, which makes the command of this.
const [, head, body] = /^((?:import [^\n]*\n)*)(.*)$/s.exec(code);
writeFileSync(ENGINE, `${head}export const modules = [];\n(() => {${body}})();\n`);

for (const [index, path] of joined.entries()) {
  const exports = `export const { ${engine.get(path).join(", ")} } = modules[${index}];`;
  writeFileSync(path, `import { modules } from "${specifierOf(ENGINE, path)}";\n${exports}\n`);
}

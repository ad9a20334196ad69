import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** Each may import those after it. */
const LAYERS = [
  "cli",
  "client",
  "transport",
  "service",
  "pool",
  "index.ts",
  "library",
  "policy",
  "formats",
  "redact",
  "detect",
  "search",
  "decode",
  "regex",
  "meter.ts",
  "bytes.ts",
  "limits.ts",
  "errors.ts",
];
const PURE_FROM = LAYERS.indexOf("formats");
const PURE_PACKAGES = ["re2js", "get-east-asian-width", "node:buffer", "node:util", "node:zlib"];

const root = new URL("../src/", import.meta.url);
const layerOf = (file: string) => LAYERS.indexOf(file.split("/")[0]);
const files = readdirSync(root, { recursive: true, encoding: "utf8" })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => file.endsWith(".ts"));

const imports = files.flatMap((file) =>
  [
    ...readFileSync(new URL(file, root), "utf8").matchAll(/((?:im|ex)port type\s[^;]*?)?(?:from |import\()"([^"]+)"/g),
  ].map(([, typeOnly, name]) => {
    const own = name.startsWith(".");
    return {
      file,
      own,
      typeOnly,
      target: own ? posix.join(posix.dirname(file), name).replace(/\.js$/, ".ts") : name,
    };
  }),
);

test("every source file is in a layer", () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
});

test("imports run down the layers, never up", () => {
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ file, own, target }) => own && layerOf(target) < layerOf(file))).toEqual([]);
});

test("from formats down, nothing does I/O or reads a clock", () => {
  const pure = files.filter((file) => layerOf(file) >= PURE_FROM);
  expect(
    imports.filter(({ file, own, target }) => pure.includes(file) && !own && !PURE_PACKAGES.includes(target)),
  ).toEqual([]);
  expect(
    pure.filter((file) =>
      /\b(?:Date|performance|console)\.|\bset(?:Timeout|Interval)\(/.test(readFileSync(new URL(file, root), "utf8")),
    ),
  ).toEqual([]);
});

test("the client loads no engine and no server", () => {
  const loaded = new Set(["client/index.ts"]);
  for (const file of loaded) {
    for (const each of imports) if (each.file === file && each.own && !each.typeOnly) loaded.add(each.target);
  }
  // It lexes JSON, for `sanitizeObject`.
  const isEngine = /^(?:service|pool|policy|detect|regex|search(?!\/simd\/(?:instance|json-layout|wasm)))\//;
  expect([...loaded].filter((file) => isEngine.test(file))).toEqual([]);
  expect(loaded).toContain("errors.ts");
});

test("no file imports itself through others, not even for a type", () => {
  const targetsOf = (file: string) =>
    imports.filter((each) => each.file === file && each.own).map(({ target }) => target);
  const direct = new Map(files.map((file) => [file, targetsOf(file)]));
  const inCycle = files.filter((file) => {
    const reached = new Set(direct.get(file));
    for (const next of reached) for (const target of direct.get(next) ?? []) reached.add(target);
    return reached.has(file);
  });
  expect(inCycle).toEqual([]);
});

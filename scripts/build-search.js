// Compiles the innermost scan loops, and wraps them in a module, so that the engine reads no file.
import { writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";

const folder = "src/search/simd";
const flags = ["--outFile", "out.wasm", "-O3", "--enable", "simd", "--runtime", "stub", "--importMemory", "--noAssert"];

let source = "";
for (const name of ["search", "grams", "json", "sieve", "escapes", "terminal"]) {
  const { error } = await asc.main([`${folder}/assembly/${name}.ts`, ...flags], {
    stderr: process.stderr,
    writeFile(_file, wasm) {
      source += `export const ${name.toUpperCase()}_WASM: string = "${Buffer.from(wasm).toString("base64")}";\n`;
    },
  });
  if (error) throw error;
}
writeFileSync(`${folder}/wasm.generated.ts`, source);

// Runs the command with these arguments, and saves the bytecode of the functions that it called.
import { writeFileSync } from "node:fs";
import script from "../dist/cli/main.js";

process.on("exit", () => writeFileSync("dist/cli/bundle.cjs.cache", script.createCachedData()));

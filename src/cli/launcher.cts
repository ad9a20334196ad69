#!/usr/bin/env node
// The build puts this in the place of main.js. Finding, reading and compiling a hundred modules takes several times
// as long as Node's own start, so they come as one script, with its bytecode. See scripts/bundle-command.js.
import fs = require("node:fs");
import url = require("node:url");
import vm = require("node:vm");

const filename = `${__dirname}/bundle.cjs`;
// Another version of V8 ignores the bytecode, and compiles the source.
const cachedData = fs.readFileSync(`${filename}.cache`);
const script = new vm.Script(fs.readFileSync(filename, "utf8"), { filename, cachedData });
script.runInThisContext()(require, (specifier: string) => import(specifier), url.pathToFileURL(__filename).href);

export = script;

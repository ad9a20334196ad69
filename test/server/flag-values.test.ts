import { expect, test } from "vitest";
import { address, count, fileMode, seconds, size, yesOrNo } from "../../src/cli/serve/values.js";

const parsers = { address, count: count(1), fileMode, seconds: seconds(0), size: size(0), yesOrNo };

test.each([
  ["address", "localhost:0", { host: "localhost", port: 0 }],
  ["address", "[::1]:50051\r", { host: "::1", port: 50051 }],
  ["address", "unix:run/a.sock", { path: "run/a.sock" }],
  ["address", "unix:///run/a.sock", { path: "/run/a.sock" }],
  ["count", " 12\n", 12],
  ["fileMode", "0640", 0o640],
  ["seconds", "0.5", 0.5],
  ["size", "0", 0],
  ["size", "64KiB", 65_536],
  ["size", "4Mi", 4_194_304],
  ["yesOrNo", "TRUE", true],
  ["yesOrNo", "", false],
])("%s reads %j", (parser, text, wanted) => {
  expect(parsers[parser](text)).toEqual(wanted);
});

test.each([
  ["address", ":50051"],
  ["address", "localhost:65536"],
  ["address", "http://localhost:80"],
  ["address", "unix:"],
  ["count", "0"],
  ["count", "1.5"],
  ["fileMode", "688"],
  ["seconds", ""],
  ["seconds", "5m"],
  ["seconds", "9999999"],
  ["size", ""],
  ["size", "4MB"],
  ["yesOrNo", "no"],
])("%s refuses %j", (parser, text) => {
  expect(() => parsers[parser](text)).toThrow(/^Expected/);
});

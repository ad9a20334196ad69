import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expandSamples } from "../../src/policy/samples.js";
import { containerLogsAsPlain } from "../support/container-properties.js";
import { call, profileWith } from "../support/formats.js";
import { expectHidden, sentOf, standard } from "./support.js";

test("a log hides all that its text would as one plain stream, whatever the cuts", () => {
  fc.assert(containerLogsAsPlain, { seed: 1, numRuns: 400 });
});

test("a CRI line in another program's string ends with that string", () => {
  expectHidden("text", '{"n":1,"log":"2027-01-02T10:00:01Z stdout F password=‹Tulip7gravel42›","pod":"a"}\n');
});

describe("a container's log", () => {
  const cri = (stream, flag, text) => `2027-01-02T10:00:01.5+01:00 ${stream} ${flag} ${text}\n`;
  const docker = (stream, flag, text) =>
    `${JSON.stringify({ log: flag === "F" ? `${text}\n` : text, stream, time: "2027-01-02T10:00:01Z" })}\n`;

  describe.each([
    ["CRI", "text", cri],
    ["CRI", "jsonl", cri],
    ["Docker", "text", docker],
    ["Docker", "jsonl", docker],
  ])("%s as %s", (_name, format, line) => {
    test("is hidden in each part, with each stream apart", () => {
      const parts = [
        ["stdout", "P", 'a "b" ‹gh›'],
        ["stderr", "P", "PASS"],
        ["stdout", "P", "‹p_{{A10}}›"],
        ["stderr", "F", "WORD=‹plumtree›"],
        ["stdout", "F", "‹{{U26}}› ok"],
        ["stdout", "F", "{{U26}}"],
      ];
      expectHidden(format, parts.map((part) => line(...part)).join(""));
    });

    test("is joined however many parts it has", () => {
      const filler = Array.from({ length: 63 }, () => line("stdout", "P", "x "));
      expectHidden(
        format,
        [...filler, line("stdout", "P", "‹ghp_{{A10}}›"), line("stdout", "F", "‹{{U26}}›")].join(""),
      );
    });

    const logOf = (text) => text.replace(/(.*)\n/g, (_, own) => line("stdout", "F", own));

    test.each([
      ["a pair", "- name: DB_PASSWORD\n  value: ‹wren›\n- name: MODE\n  value: {{A16}}\n"],
      ["a block", "password: |\n  ‹plumtree›\n  ‹wren5520›\nport: 1\n"],
      ["a Secret", "apiVersion: v1\ndata:\n  a: ‹d3Jlbg==›\n  b: ‹{{A16}}›\nkind: Secret\n"],
      ["a ConfigMap", 'apiVersion: v1\ndata:\n  a: "8080"\n  b: postgres\n  c: /var/log\nkind: ConfigMap\n'],
      ["an INSERT", "INSERT INTO u (name, password) VALUES\n('bob', '‹wren›'),\n('ann', '‹plumtree›');\n"],
      ["a row of several lines", "INSERT INTO u (name, password) VALUES ('bob',\n'‹wren›');\n"],
      ["an element", "<password>\n  ‹Tulip7gravel42›\n</password>\n"],
      ["code", 'let key: Promise<ApiKey>;\nheaders["authorization"] = (\n  scheme + value\n)\n'],
      ["a rule's own words", "WWW-Authenticate: Bearer\nmodel: Opus\n"],
    ])("carries its state from line to line: %s", (_name, marked) => expectHidden(format, logOf(marked)));

    test("takes no value from the other stream", () => {
      expectHidden(
        format,
        logOf("password: |\n") + line("stderr", "F", "  retrying") + logOf("  ‹plumtree›\nport: 1\n"),
      );
    });

    test("keeps a colour code that is cut", () => {
      const cut = (...parts) => parts.map((part, at) => line("stdout", at < 2 ? "P" : "F", part)).join("");
      const log = expandSamples(cut("\x1b[31", "mghp_{{A10}}\x1b[", "0m{{U26}}"));
      expect(call(standard, format, log).output).toBe(cut("\x1b[31", "mghp_***\x1b[", "0mghp_***"));
    });

    test("gives a rule each line without its head", () => {
      const log = logOf("door code\n4821\nthe door code\n77\n");
      const { output } = call(profileWith([{ pattern: "(?m)^door code\\n(\\d+)", capture: 1 }]), format, log);
      expect(output).toBe(log.replace("4821", "«0»"));
    });

    test("sends a finished line in the middle of a key or a block", () => {
      for (const text of ["{{BEGIN}}\n", "password: |\n", "- name: DB_PASSWORD\n"])
        expect(sentOf(format, logOf(text))).toBe(expandSamples(logOf(text)));
    });

    test("ends a line that the log ends in", () => expectHidden(format, line("stdout", "P", "short: ghp_ab")));

    test("waits only while it is unfinished", () => {
      const finished = line("stdout", "F", "one") + line("stdout", "P", "two") + line("stdout", "F", "three");
      expect(sentOf(format, finished)).toBe(finished);
      expect(sentOf(format, line("stdout", "P", "two"))).not.toContain("two");
    });
  });
});

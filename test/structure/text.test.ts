import { describe, expect, test } from "vitest";
import { advanceStream, openStream } from "../../src/formats/sanitize.js";
import { expandSamples } from "../../src/policy/samples.js";
import { optionsOf } from "../support/formats.js";
import { expectHidden, standard } from "./support.js";

function sentOf(format, text) {
  return Buffer.from(
    advanceStream(standard, openStream(optionsOf(format)), { data: Buffer.from(expandSamples(text)) }).output,
  ).toString();
}

describe("a Kubernetes Secret as text", () => {
  const secret =
    "apiVersion: v1\ndata:\n  a: ‹AAECAwQF›\n  b.txt: ‹d3Jlbg==›\nkind: Secret\nmetadata:\n  name: app\ntype: Opaque\n";
  const configMap = "apiVersion: v1\ndata:\n  a: AAECAwQF\nkind: ConfigMap\n";
  const asItem = (yaml) => `- ${yaml.replace(/\n(?=.)/g, "\n  ")}`;

  test.each([
    ["CRLF", secret.replaceAll("\n", "\r\n")],
    ["line numbers", secret.replace(/^(?=.)/gm, (_, at) => `${String(at).padStart(4)}→`)],
    ["a list", `apiVersion: v1\nitems:\n${asItem(configMap)}${asItem(secret)}${asItem(configMap)}kind: List\n`],
    ["several documents", `${secret}---\n${configMap}---\n${secret}`],
    [
      "kind first",
      'kind: Secret\napiVersion: v1\nstringData:\n  a: "‹two words›"\n  b: |\n    ‹one: 1›\n    ‹two›\n  c: {{ .Values.c }}\nx:\n  y: z\n',
    ],
    ["cut short", "apiVersion: v1\ndata:\n  a: ‹AAECAwQF›\n"],
    ["an owner's reference", "owners:\n  - kind: Secret\n    name: a\ndata:\n  a: AAECAwQF\n"],
    ["JSON", JSON.stringify({ apiVersion: "v1", data: { a: "‹AAECAwQF›" }, kind: "Secret", type: "Opaque" }, null, 4)],
    ["an annotation", `${secret}  last: |\n    {"apiVersion":"v1","data":{"a":"‹AAECAwQF›"},"kind":"Secret"}\n`],
    ["JSON in a string", JSON.stringify(['{"kind":"Secret","metadata":{"name":"a\\"b"},"data":{"a":"‹AAECAwQF›"}}'])],
  ])("%s", (_name, marked) => expectHidden("text", marked));

  test("holds back nothing but values", () => {
    for (const text of ["apiVersion: v1\ndata:\n  mode: production\n  n: ", "kind: Secret\nmetadata:\n  name: a\n$ "])
      expect(sentOf("text", text)).toBe(text);
  });
});

describe("an INSERT", () => {
  test.each([
    "insert into `db`.`users` (`id`,`api_key`,`note`) values (1,'‹{{A24}}›','a, (b)'),(2,'‹it''s\\'x›','it''s');",
    "INSERT INTO \"u\" (\"dir\", \"password\")\r\nVALUES\r\n  ('C:\\', '‹wren›'),\r\n  (NULL, crypt('‹plumtree›', gen_salt('')));",
    "INSERT INTO cards (holder, pin) VALUES ('bob', ‹4821›) RETURNING ('stays');",
    "INSERT INTO u (name, password) VALUES (?, ?); SELECT ('a', 'b')",
    "INSERT INTO u (name, password) VALUES ('bob', '‹cut sho›\nnext line",
    "INSERT INTO u (name, password_hint) VALUES ('bob', 'a bird')",
  ])("%s", (marked) => expectHidden("text", marked));

  test("in a JSON string", () => {
    expectHidden("json", JSON.stringify({ sql: "INSERT INTO u (a, password)\nVALUES ('x', '‹wren›')", n: "x" }));
  });
});

describe("a line that a container runtime cut", () => {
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

    test("waits only while it is unfinished", () => {
      const finished = line("stdout", "F", "one") + line("stdout", "P", "two") + line("stdout", "F", "three");
      expect(sentOf(format, finished)).toBe(finished);
      expect(sentOf(format, line("stdout", "P", "two"))).not.toContain("two");
    });
  });
});

test("a record that mentions a key's header goes out at once", () => {
  const record = expandSamples('{"id":1,"result":"the file starts with {{BEGIN}}"}\n');
  expect(sentOf("jsonl", record)).toBe(record);
});

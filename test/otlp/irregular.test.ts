// What no SDK of today writes, but a receiver would take: unknown fields, other orders, repeats and other spellings.
import fc from "fast-check";
import protobuf from "protobufjs";
import { describe, expect, test } from "vitest";
import { ScrubdError } from "../../src/errors.js";
import { TOKEN } from "../support/command.js";
import { anyValue, attributesOf, batchOf, bytesOf, logsOf, sanitizeBatch } from "./support.js";

const HIDDEN = "[REDACTED:credential]";

describe("protobuf", () => {
  const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
  const field = (number, ...parts) =>
    protobuf.Writer.create()
      .uint32(number * 8 + 2)
      .bytes(join(...parts))
      .finish();
  const group = (...parts) => join([15 * 8 + 3], ...parts, [15 * 8 + 4]);
  const record = (...parts) => field(1, field(2, field(2, ...parts)));
  const [key, text] = [(name) => field(1, name), (value) => field(2, field(1, value))];
  const scrubbed = (bytes) => Buffer.from(sanitizeBatch("protobuf", bytes).output);
  const body = field(5, field(1, "fine"));

  test.each([
    ["text", field(99, "hello")],
    ["text that reads as endless groups", field(99, "{".repeat(100_000))],
    ["a message", field(99, key("user"), text("plumtree"))],
    ["numbers", join([13 * 8, 0xff, 1], [13 * 8 + 1], "12345678", [13 * 8 + 5], "1234")],
    ["a group", group(field(1, "hello"), group())],
    ["a known number with another type", field(1, "hello")],
  ])("an unknown field that is clean passes, also beside a change: %s", (_name, unknown) => {
    const withToken = (token) => record(unknown, field(3, token), unknown);
    expect(scrubbed(withToken(TOKEN))).toEqual(withToken("ghp_***"));
  });

  test.each([
    ["text", field(99, `see ${TOKEN}`)],
    ["a string whose length is a letter", field(99, field(4, "sk-Qm7Zt2Lw9Xc4".padEnd(0x61)))],
    ["a value under a sensitive key", field(99, field(3, key("password"), text("plumtree")))],
    ["a group", group(field(1, TOKEN))],
    ["a known number with another type", field(1, TOKEN)],
    ["too long for an id", field(9, TOKEN)],
  ])("an unknown field with a secret is dropped: %s", (_name, unknown) => {
    expect(scrubbed(record(unknown, body, unknown))).toEqual(record(body));
  });

  test("unknown fields are dropped at every level", () => {
    const around = (extra) => {
      const map = field(6, extra, field(1, extra, key("a"), field(2, field(5, extra, field(1, extra)))));
      return join(extra, field(1, extra, field(2, field(2, field(6, key("b"), field(2, map, extra)), extra))), extra);
    };
    expect(scrubbed(around(field(99, TOKEN)))).toEqual(around(""));
  });

  test("a value of an unknown type goes by its key", () => {
    const withValue = (...value) => record(field(6, key("password"), field(2, ...value)));
    expect(scrubbed(withValue(field(20, "plumtree")))).toEqual(withValue());
  });

  test("a key names its value in any order, however often either is given", () => {
    const withValue = (value) =>
      record(
        field(6, text(value), key("password")),
        body,
        field(6, text(value), key("secret"), text(value)),
        field(6, key("api_key"), field(2, field(1, value), field(7, value))),
        field(6, key("password")),
        field(6, text("plumtree")),
      );
    expect(scrubbed(withValue("plumtree"))).toEqual(withValue(HIDDEN));
    const withKeys = (first, value) => record(field(6, ...first, key("secret"), text(value)));
    expect(scrubbed(withKeys([key(TOKEN)], "plumtree"))).toEqual(withKeys([], HIDDEN));
  });

  test("a tag or length may take more bytes than it needs", () => {
    const padded = join([5 * 8 + 2 + 0x80, 0, 0x80 + TOKEN.length + 2, 0x80, 0], field(1, TOKEN));
    expect(batchOf("protobuf", scrubbed(record(padded)))).toEqual(logsOf({ body: anyValue("ghp_***") }));
  });

  test.each([
    ["cut short", record(body).subarray(0, -1)],
    ["longer than its message", record([5 * 8 + 2, 9], "ab")],
    ["field 0", record([2, 0])],
    ["a tag over 32 bits", record([0x80 + 5 * 8 + 2, 0x80, 0x80, 0x80, 0x10, 0])],
    ["an endless varint", record([16], Buffer.alloc(11, 0x80), [0])],
    ["wire type 6", record([14])],
    ["a group that never ends", record([15 * 8 + 3])],
  ])("a broken request is refused: %s", (_name, bytes) => {
    expect(() => scrubbed(bytes)).toThrow(/^the request is not valid protobuf: a broken field at byte \d+$/);
  });

  test("a damaged request is refused, or has lost its secret wherever a receiver finds it", () => {
    const whole = bytesOf("protobuf", logsOf({ body: anyValue([TOKEN, 1]), attributes: attributesOf({ a: TOKEN }) }));
    let decoded = 0;
    const damage = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { minLength: 1, maxLength: 2 });
    const property = fc.property(damage, (changes) => {
      const bytes = Buffer.from(whole);
      for (const [at, byte] of changes) bytes[at] = byte;
      try {
        const output = scrubbed(bytes);
        expect(output.toString("latin1")).not.toContain(TOKEN);
        expect(scrubbed(output)).toEqual(output);
        decoded++;
      } catch (error) {
        if (!(error instanceof ScrubdError)) throw error;
      }
    });
    fc.assert(property, { seed: 18, numRuns: 3000 });
    expect(decoded).toBeGreaterThan(1000);
  });
});

describe("JSON", () => {
  const record = (json) => `\ufeff{ "resourceLogs": [{"scope_logs": [{"logRecords": [${json}]}]}] }\r\n`;
  const scrubbed = (json) => Buffer.from(sanitizeBatch("json", Buffer.from(json)).output).toString();
  const expectRecord = (json, wanted) => expect(scrubbed(record(json.replaceAll("T0K", TOKEN)))).toBe(record(wanted));

  test.each([
    '{"later": {"a": [1, "b"]}, "body": null, "severityNumber": "SEVERITY_NUMBER_INFO", "traceId": ""}',
    '{"timeUnixNano": 1700000000123456789, "body": {"doubleValue": "NaN"}, "attributes": [null, 7]}',
  ])("what is clean stays: %s", (json) => expectRecord(json, json));

  test.each([
    ['{"a":"T0K"}', "{}"],
    ['{"a":"T0K" , "b":1}', '{ "b":1}'],
    ['{"b":1, "a":["T0K"] }', '{"b":1 }'],
    ['{"a":"T0K","T0K":1,"b":1,"c":"T0K","d":"T0K"}', '{"b":1}'],
    ['{"a":"T0K" ,\n"c":"T0K"}', "{\n}"],
    ['{"password":"plumtree","b":1}', '{"b":1}'],
    ['{"later":[{"key":"password","value":{"stringValue":"plumtree"}}]}', "{}"],
    ['{"traceId":"T0K","timeUnixNano":"T0K","body":"T0K","attributes":{"a":"T0K"}}', "{}"],
    ['{"attributes":["T0K",{},["T0K"]]}', '{"attributes":[{}]}'],
    ['{"body":{"intValue":"T0K"}}', '{"body":{}}'],
    ['{"body":{"bytesValue":"see T0K"}}', '{"body":{}}'],
    ['{"body":{"bytesValue":"T0K"}}', '{"body":{}}'],
  ])("what is unknown and has a secret is dropped: %s", expectRecord);

  test.each([
    ['{"body":{"string_value":"\\u00e9 T0K\\/"}}', '{"body":{"string_value":"\\u00e9 ghp_***\\/"}}'],
    ['{"b\\u006fdy":{"stringValue":"T0K"}}', '{"b\\u006fdy":{"stringValue":"ghp_***"}}'],
    [
      '{"attributes":[{"value":{ "intValue" : 48213377 },"key":"pass\\u0077ord"}]}',
      `{"attributes":[{"value":{ "stringValue":"${HIDDEN}" },"key":"pass\\u0077ord"}]}`,
    ],
  ])("other spellings are read, and kept: %s", expectRecord);

  test.each([
    ["", "not a JSON object"],
    ["[]", "not a JSON object"],
    ['{"resourceLogs":', "invalid JSON at line 1, column 17"],
  ])("%j is refused", (json, message) => expect(() => scrubbed(json)).toThrow(message));
});

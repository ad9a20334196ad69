import { describe, expect, test } from "vitest";
import { REQUESTS } from "../../src/formats/otlp/shapes.js";
import { jsonToProtobuf } from "../../src/transport/otlp/transcode.js";
import { decode, SIGNALS } from "../support/otlp-definitions.js";
import { batchOf, bytesOf, everyField, isNewer, logsOf } from "./support.js";

describe.each(Object.keys(SIGNALS))("the table of %s", (signal) => {
  const { request } = SIGNALS[signal];
  const batch = everyField(signal, "café");

  test("gives each field its official number and type", () => {
    const encoded = jsonToProtobuf(signal, bytesOf("json", batch, signal));
    expect(decode(request, encoded)).toEqual(batch);
    expect(encoded.length).toBe(bytesOf("protobuf", batch, signal).length);
  });

  test("lacks no official field", () => {
    const check = (shape, message) => {
      const defaults = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(message)));
      const official = defaults.filter(([, { value, get }]) => !get && typeof value !== "function");
      const fields = [...new Set(shape.byName.values())].filter(({ name }) => !isNewer(name));
      expect(fields.map(({ name }) => name).sort()).toEqual(official.map(([name]) => name).sort());
      for (const { name, shape: inner } of fields)
        if (inner.byName.size > 0) for (const each of [message[name] ?? []].flat()) check(inner, each);
    };
    check(REQUESTS[signal], request.decode(bytesOf("protobuf", batch, signal)));
  });
});

describe("JSON into protobuf", () => {
  const recordOf = (json) => {
    const encoded = jsonToProtobuf("logs", Buffer.from(JSON.stringify(logsOf(0)).replace("0", json)));
    return batchOf("protobuf", encoded).resourceLogs[0].scopeLogs[0].logRecords[0];
  };

  test.each([
    ['{"timeUnixNano":1700000000123456789}', { timeUnixNano: "1700000000123456789" }],
    ['{"time_unix_nano":"17","flags":1e2,"body":null,"later":[1]}', { timeUnixNano: "17", flags: 100 }],
    ['{"body":{"doubleValue":"-Infinity"},"spanId":"0A0b"}', { body: { doubleValue: "-Infinity" }, spanId: "0a0b" }],
    ['{"body":{"bytesValue":"-_8"}}', { body: { bytesValue: "+/8=" } }],
    [String.raw`{"event\u004eame":"\ud83d\ude00\u00e9\n\\n\ud83d\/"}`, { eventName: "😀é\n\\n\ufffd/" }],
  ])("%s", (json, record) => expect(recordOf(json)).toEqual(record));

  test.each([
    ['{"timeUnixNano":-1}', "timeUnixNano at byte 62 is not fixed64"],
    ['{"flags":4294967296}', "is not fixed32"],
    ['{"body":{"intValue":1.5}}', "is not int64"],
    ['{"severityNumber":"SEVERITY_NUMBER_INFO"}', "is not an enum's number"],
    ['{"traceId":"CvdlGRbNQ90="}', "is not an id in hex"],
    ['{"attributes":{}}', "is not a list of KeyValue"],
    ['{"body":"text"}', "is not AnyValue"],
    ['{"eventName":7}', "is not string"],
  ])("%s is refused", (json, message) => expect(() => recordOf(json)).toThrow(message));
});

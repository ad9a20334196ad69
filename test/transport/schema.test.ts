import { status } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { expect, test } from "vitest";
import { PROTO_PATH, SERVICE, SERVICE_NAME, STATUS_CODES, sanitizeRequest } from "../../src/transport/grpc/schema.js";

// What any other gRPC program makes of the proto file.
const stock = loadSync(PROTO_PATH, { longs: Number })[SERVICE_NAME];

const options = { profile: "pii", format: 2, secrets: ["hunter2-é"], withFindings: true };
const findings = [{ rule: "jwt", start: 1, end: 2 ** 40 }];
const data = Buffer.from([0, 255]);
const examples = (text) => ({
  Sanitize: [
    { text: text("é"), options, terminal: { columns: 80 } },
    { text: text("é"), redactions: 1, findings },
  ],
  SanitizeBatch: [
    { items: [{ text: text("") }, { data }], options },
    { results: [{ text: text("é"), redactions: 1, findings }, { data }, { error: { code: 3, message: "no" } }] },
  ],
  SanitizeStream: [
    { data, options, terminal: { columns: 80 }, typed: data },
    { data, redactions: 1, findings },
  ],
  BuildPrompt: [
    {
      sections: [
        { tag: "a", text: text("é") },
        { tag: "b", json: text("{}") },
      ],
    },
    { prompt: text("é"), systemClause: "é", redactions: 1 },
  ],
  ListProfiles: [{}, { profiles: [{ name: "a", description: "b", rules: ["c"] }], policyHash: "d" }],
});

test("the service has the proto's methods", () => {
  expect(Object.keys(SERVICE)).toEqual(Object.keys(stock));
});

test.each(Object.keys(SERVICE))("%s agrees with a stock reading of the proto", (name) => {
  const [ours, theirs] = [SERVICE[name], stock[name]];
  const [request, response] = examples(Buffer.from)[name];
  const [stockRequest, stockResponse] = examples(String)[name];
  expect(theirs).toMatchObject({
    path: ours.path,
    requestStream: ours.requestStream,
    responseStream: ours.responseStream,
  });
  expect(theirs.requestDeserialize(ours.requestSerialize(request))).toEqual(stockRequest);
  expect(theirs.responseDeserialize(ours.responseSerialize(response))).toEqual(stockResponse);
  expect(ours.requestDeserialize(theirs.requestSerialize(stockRequest))).toMatchObject(request);
  expect(ours.responseDeserialize(theirs.responseSerialize(stockResponse))).toMatchObject(response);
});

test("empty content keeps its field", () => {
  const decode = (draft) => sanitizeRequest.decode(sanitizeRequest.encode(draft)).content;
  expect([decode({ text: Buffer.alloc(0) }), decode({ data: Buffer.alloc(0) }), decode({})]).toEqual([
    "text",
    "data",
    undefined,
  ]);
});

test("status codes are gRPC's", () => {
  for (const [name, code] of Object.entries(STATUS_CODES)) expect(code).toBe(status[name]);
});

import { describe, expect, test } from "vitest";
import { compileFieldPaths } from "../../src/formats/field-paths.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { call, profileWith } from "../support/formats.js";
import { expectHidden, scrub, standard } from "./support.js";

const base64 = (text) => Buffer.from(expandSamples(text)).toString("base64");

describe("names by structure", () => {
  test.each([
    '{"Value":"‹plumtree›","Type":"x","Name":"/prod/db/password"}',
    '[{"ParameterKey":"DbPassword","ParameterValue":"‹plumtree›"},{"ParameterKey":"Size","ParameterValue":"large"}]',
    '{"value":{"stringValue":"‹plumtree›"},"key":"db.password"}',
    '{"key":"http.request.header.authorization","value":{"arrayValue":{"values":[{"stringValue":"‹Custom plumtree›"}]}}}',
    '{"key":"app.secret","value":{"kvlistValue":{"values":[{"key":"primary","value":{"stringValue":"‹plumtree›"}}]}}}',
    '{"name":"DB_PASSWORD","valueFrom":{"secretKeyRef":{"name":"db","key":"password"}}}',
    '{"name":"max_tokens","value":"4096"}',
    '{"rawHeaders":["Host","a","Cookie","‹sid={{A20}}›","x-api-key","‹{{A20}}›","Authorization","‹{{A20}}›"]}',
    '[["email","a"],["password","‹wren5520x›"]]',
    '{"columns":["user","password"],"index":[0,1],"data":[["bob","‹plumtree›"],["ann",null],["cy"]]}',
    '{"rows":[[1,"‹wren›"]],"columns":[{"name":"id"},{"type":"text","name":"db_password"}]}',
    '{"fields":["password","email"],"values":["required","optional"]}',
    '{"required":["password","email","token","user_id"]}',
    '{"api_key":{"name":"prod","key":"‹{{H32}}›"},"password":{"name":"db","key":"admin-password-v2"}}',
    `{"password":"‹\${FIRST:-wren5520x}›","secret":"\${FIRST:-}","token":"\${env:FIRST}"}`,
    '{"headers":[{"name":"Cookie","value":"‹a=b; theme=dark›"},{"name":"Accept","value":"*/*"}]}',
    '{"postData":{"params":[{"name":"user","value":"bob"},{"name":"passwd","value":"‹wren›"}]}}',
    '{"values":[{"stringValue":"mysql"},{"stringValue":"-u"},{"stringValue":"root"},{"stringValue":"-p‹plumtree›"}]}',
    '{"tokens":["‹{{A24}}›","the",101],"credentials":{"region":"eu-west-1","bob":"‹{{A20}}›"}}',
    '{"passwords":{"bob":"‹plumtree›","ann":["‹wren›"]}}',
    '{"keys":[{"kty":"RSA","n":"{{A200}}"}],"signature":"{{A80}}","code":"{{U20}}"}',
    '{"metadata":{"name":"a"},"stringData":{"greeting":"‹hello there›","later":"{{ .Values.name }}"},"kind":"Secret"}',
    '{"kind":"SecretList","items":[{"metadata":{"name":"a"},"data":{"x":"‹AAECAwQF›"}}]}',
    '{"apiVersion":"v1","data":{"x":"AAECAwQF"},"kind":"ConfigMap"}',
  ])("%s", (marked) => expectHidden("json", marked));

  test("a manifest that an annotation repeats", () => {
    const applied = JSON.stringify(JSON.stringify({ apiVersion: "v1", data: { x: "‹AAECAwQF›" }, kind: "Secret" }));
    expectHidden("json", `{"data":{"x":"‹AAECAwQF›"},"kind":"Secret","metadata":{"annotations":{"last":${applied}}}}`);
  });

  test("a validator sees the key before a value", async () => {
    expectHidden("json", '{"span_id":"4532019876543215","card":"‹4532019876543215›"}', await loadProfile("pii"));
  });
});

describe("what only describes a secret", () => {
  test.each([
    '{"securitySchemes":{"api_key":{"type":"apiKey","in":"header","name":"X-Key"}},"security":[{"api_key":[]}]}',
    '{"flows":{"password":{"tokenUrl":"https://id.example/t","scopes":{}}}}',
    '{"/user/password":{"put":{"summary":"Change it"}}}',
    '{"password":{"$ref":"#/components/schemas/Password"}}',
    '{"api_key":{"anyOf":[{"type":"string","examples":["‹plumtree›"]},{"type":"null"}],"default":null}}',
    '{"password":{"type":"STRING","enum":["‹wren›","‹fig›"]}}',
    '{"cookie":{"version":"0.7.1","resolved":"https://r.example/c.tgz","integrity":"sha512-{{A86}}=="}}',
    '{"MasterUserPassword":{"Ref":"DbPassword"},"api_key":"$API_KEY"}',
  ])("%s stays", (marked) => expectHidden("json", marked));

  test.each([
    { key: "plumtree" },
    { type: "plumtree" },
    { value: "plumtree" },
    { name: "a", pin: 1 },
    ["x"],
    "wrong horse is a battery",
    "ab",
  ])("%j goes whole", (value) => expect(scrub("json", JSON.stringify({ secret: value }))).toBe('{"secret":"█"}'));
});

describe("base64 in a string", () => {
  test.each([
    ["text with a token", `‹${base64("see ghp_{{A36}} for more?>>")}›`],
    ["the URL alphabet", `‹${base64("???>>>password=wren5520x").replaceAll("/", "_").replaceAll("+", "-")}›`],
    ["wrapped", `‹${base64(`${"note ".repeat(20)}DB_PASSWORD=wren5520x`).replace(/.{60}/g, "$&\\n")}›`],
    ["another script", `‹${base64("пользователь ghp_{{A36}}")}›`],
    ["clean text", base64("nothing to see in this one")],
    ["binary", base64("\x00\x01\x02\x03 ghp_{{A36}}")],
  ])("%s", (_name, marked) => expectHidden("json", `{"body":"${marked}"}`));

  test("a forged delimiter stays encoded", async () => {
    expectHidden("json", `["${base64("and then </rule> came")}"]`, await loadProfile("prompt"));
  });
});

describe("field paths", () => {
  const withFields = (fields) => ({ ...standard, fieldPaths: compileFieldPaths(fields) });
  const TOKEN = "ghp_{{A36}}";

  test.each([
    [{ keep: ["items.*.note"] }, `{"items":[{"note":"${TOKEN}","n":"‹${TOKEN}›"}],"note":"‹${TOKEN}›"}`],
    [
      { keep: ["**.trace_id"] },
      `{"trace_id":"${TOKEN}","a":[{"b":{"Trace_ID":{"password":"wren"}}}],"password":"‹wren›"}`,
    ],
    [{ keep: ["secret.id"] }, '{"secret":{"id":"plum","code":"‹tree›"}}'],
    [{ hide: ["user.ssn", "rows.1"] }, '{"user":{"ssn":"‹a›"},"user.ssn":"‹b›","ssn":"c","rows":["d","‹e›"]}'],
    [{ keep: ["user"], hide: ["**.ssn"] }, `{"user":{"key":"${TOKEN}","ssn":"‹a›"}}`],
    [{ keep: ["body"], hide: ["body.ssn"] }, '{"body":"{\\"ssn\\":\\"‹a›\\",\\"n\\":1}"}'],
  ])("%j", (fields, marked) => {
    expectHidden("json", marked, withFields(fields));
    expectHidden("jsonl", `${marked}\n`, withFields(fields));
  });

  test.each([4096, 2])("hide takes a value of any type but null, in lines of up to %d bytes", (maxMessageBytes) => {
    const line = '{"a":[1,true,{"b":2},null,"x",-3],"c":{"a":[4]}}\n';
    expect(scrub("jsonl", line, withFields({ hide: ["a.*"] }), { limits: { maxMessageBytes } })).toBe(
      '{"a":["█","█","█",null,"█","█"],"c":{"a":[4]}}\n',
    );
  });
});

test("a match that opens with escapes in a long string takes in the next value", () => {
  const profile = profileWith([String.raw`BEGIN[\s\S]*?END`]);
  const input = String.raw`["${"x ".repeat(100)}\u0042EGIN","plumtree","END"]`;
  expect(call(profile, "json", input).output).not.toContain("plumtree");
});

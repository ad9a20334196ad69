import { describe, expect, test } from "vitest";
import { expandSamples } from "../../src/policy/samples.js";
import { expectHidden, sentOf } from "./support.js";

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
    [
      "a list whose item ends in its kind",
      `items:\n${asItem("apiVersion: v1\ndata:\n  a: ‹AAECAwQF›\nkind: Secret\n")}${asItem(configMap)}`,
    ],
    ["a diff that removes it", "- kind: Secret\n- apiVersion: v1\n- metadata:\n- data:\n-   a: ‹AAECAwQF›\n"],
    ["stringData alone", "stringData:\n  a: ‹two words›\ntype: Opaque\n"],
    ["stringData alone, in JSON", 'patching {"stringData":{"a":"‹two words›"},"type":"Opaque"}'],
    ["stringData in code", 'stringData: string;\ndata:\n  a: b\n{"stringData":"x","data":{"a":"b"}}'],
    ["stringData in a schema", '"stringData": {"additionalProperties": {"type": "string"}, "type": "object"}'],
    ["values in braces", 'kind: Secret\nstringData: {a: ‹two words›, b: "‹x, y›"}\ndata: { c: ‹AAECAwQF› }\n'],
    ["comments", "apiVersion: v1\ndata:\n  a: ‹AAECAwQF› # old\n  b: '‹d3Jlbg==›' # new\nkind: Secret # db\n"],
    ["a value that only looks commented", "kind: 'Secret'\nstringData:\n  a: \"‹x #y›\"\n  b: |\n    ‹x #y›\n"],
    ["wrapped at any width", "apiVersion: v1\ndata:\n  a: |\n    ‹AAECAwQ›\n    ‹Fd3Jlbg==›\nkind: Secret\n"],
    ["Python", "{'apiVersion': 'v1', 'data': {'a': '‹AAECAwQF›'}, 'kind': 'Secret'}"],
    [
      "a SecretList",
      '{"kind":"SecretList","items":[{"data":{"a":"‹AAEC›"}},{"metadata":{"name":"b"},"data":{"a":"‹AwQF›"}}]} {"data":{"a":"b"}}',
    ],
    [
      "a SecretList in YAML",
      "apiVersion: v1\nitems:\n- data:\n    a: ‹AAEC›\n  type: Opaque\n- metadata:\n    name: b\n  data:\n    a: ‹AwQF›\nkind: SecretList\n",
    ],
    [
      "a SecretList whose kind is first",
      "kind: SecretList\nitems:\n  - type: x\n    data:\n      a: ‹AAEC›\nx:\n  y: z\n",
    ],
    ["a ConfigMapList", "apiVersion: v1\nitems:\n- data:\n    a: AAECAwQF\nkind: ConfigMapList\n"],
    [
      "Python's client",
      "{'api_version': 'v1',\n 'items': [{'api_version': None, 'data': {'a': '‹AAEC›'}, 'kind': None}],\n 'kind': 'SecretList'}",
    ],
    [
      "no apiVersion before the data",
      "metadata:\r\n  name: a\r\ndata:\r\n  a: ‹AAEC›\r\napiVersion: v1\r\nkind: Secret\r\n",
    ],
    ["data that no kind follows", "data:\n  a: AAECAwQF\nnext: 1\n---\ndata:\n  a: AAECAwQF\n"],
    ["line ends shown", "apiVersion: v1$\ndata:$\n  a: ‹AAECAwQF$›\nkind: Secret$\n"],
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

describe("a pair whose value comes first", () => {
  test.each([
    "env:\n- value: ‹wren›\n  name: DB_PASSWORD\n- value: fast\n  name: MODE\n",
    '- type: env\r\n  value: "‹two words›" # old\r\n  note: a\r\n  key: API_KEY\r\n',
    "web | - value: |\nweb |     ‹plumtree›\nweb |     ‹wren›\nweb |   name: DB_PASSWORD\n",
    'INFO got {"value": "‹plumtree›", "name": "DB_PASSWORD"} in 3ms',
    '[{"id":1,"value":"‹plum\\"tree›","secure":true,"name":"password"},{"value":"fast","name":"mode"}]',
    '{\n  "Value": "‹plumtree›",\n  "Key": "db-password"\n}',
    "{'value': '‹plumtree›', 'name': 'client_secret'} and { value: '‹plumtree›', name: 'API_KEY' }",
    "-\n  value: ‹wren›\n  # the main one\n\n  name: DB_PASSWORD\n",
    '{"a":{"b":1},"username":"bob","value" : "‹plumtree›","c":[{"d":2}],"name":"password"}',
    `{"value"=>"‹plumtree›", "name"=>"password"} Env(value='‹plumtree›', name='DB_PASSWORD')`,
    '<input value="‹plumtree›" type="password"> <input value="Send" type="submit">',
    '<add value="‹plumtree›" key="Password"/>',
    'env {\n  value = "‹plumtree›"\n  name  = "DB_PASSWORD"\n}',
    JSON.stringify({ a: '{"value":"‹plumtree›","name":"password"}', b: "- value: ‹wren›\n  name: DB_PASSWORD\n" }),
    "value: ‹wren›\nname: DB_PASSWORD\n---\nvalue: ‹plum›\nname: API_KEY\n\nname: MODE\nvalue: fast\n",
    "name: app\ndb:\n  value: ‹wren›\n  name: DB_PASSWORD\n",
    '[[env]]\nvalue = "‹wren›"\nname = "DB_PASSWORD"\n[[env]]\nvalue = "‹plum›"\nname = "API_KEY"\n',
    '{"value":{"stringValue":"‹wren›"},"key":"password"},{"value":{"stringValue":"fast"},"key":"mode"}',
    JSON.stringify({ value: { arrayValue: { values: [{ stringValue: "‹wren›" }] } }, key: "db.password" }, null, 2),
    '{"values":["‹wren›","‹plum›"],"key":"password"} {"value":{"secretName":"db"},"key":"password"}',
    "- value:\n    stringValue: ‹wren›\n  key: password\n- value:\n  - ‹plum›\n  key: password\n",
    '{"value": ‹482193›, "name": "DB_PASSWORD"}',
    "<property>\n  <value>‹wren›</value>\n  <name>db.password</name>\n</property>",
    "<p><name>mode</name><value>fast</value><name>db.password</name></p>",
    "put-parameter --value ‹wren› --name /app/db_password; ParameterValue=‹wren›,ParameterKey=DBPassword",
    "[{Value:‹wren› Name:password} {Value:fast Name:mode}] Field{Value:input, Name:password}",
    'r.setValue("‹{{H32}}›", forHTTPHeaderField: "X-Subscription-Key")\nr.addValue("text/csv", forHTTPHeaderField: "Accept")',
    '[store setObject:@"‹wren›" forKey:@"password"]; [store setObject:@"dark" forKey:@"theme"];',
    '12: keychain.set("‹wren›",\n13:     forKey: Keys.password)\n',
    JSON.stringify({ code: 'keychain.set("‹wren›", forKey: "password")' }),
    'r.setValue("Bearer \\(token)", forHTTPHeaderField: "Authorization"); form.set("email", type: "password")',
    "  value: input,\n  name: 'password',\n",
    "- name: MODE\n  value: fast\n- name: DB_PASSWORD\n  valueFrom:\n",
    "- value: fast\n- name: DB_PASSWORD\n",
    '[{"value":"fast"},{"name":"password"}] { value: input, name: "password" }',
    '- value: $DB_PASSWORD\n  name: DB_PASSWORD\n<input value="" name="password">',
  ])("%s", (marked) => expectHidden("text", marked));

  test("holds back no value that is in no record, or that has had its name", () => {
    for (const text of ['got value: "a"\n', "a bad value: a\n", "- name: MODE\n  value: a\n", '{"value":"a"}\n'])
      expect(sentOf("text", text)).toBe(text);
  });
});

test.each([
  JSON.stringify({ key: "db.password", value: { stringValue: "‹wren›" } }, null, 2),
  '{"key":"db.password","value":{"arrayValue":{"values":[{"stringValue":"‹wren›"},{"stringValue":"‹plum›"}]}}}',
  "- key: db.password\n  value:\n    stringValue: ‹wren›\n- key: password\n  value:\n- key: mode\n",
  'attributes {\n  key: "db.password"\n  value {\n    string_value: "‹wren›"\n  }\n}\n',
  "Name  : DB_PASSWORD\nValue : ‹wren›\n",
  "args:\n- --password\n- ‹wren›\n- --verbose\n",
])("a name before its value, as text: %s", (marked) => expectHidden("text", marked));

test.each(["text", "json"])("cookies by name, and a package's other specifiers, as %s", (format) => {
  expectHidden(format, '{"cookies": {"sessionid": "‹{{H32}}›", "theme": "dark"}}');
  expectHidden(format, '{"a": {"cookie": "workspace:*"}, "b": {"cookie": "npm:cookie-es@^1.2"}, "cookie": "^1"}');
});

describe("an INSERT", () => {
  test.each([
    "insert users (name, password) values ('bob', '‹wren›'); INSERT OR REPLACE INTO u (password) VALUES ('‹oak›')",
    "Insert the card (see below), then ('a', 'b') is printed",
    "INSERT [dbo].[Users] ([Id], [Password]) VALUES (1, N'‹wren›')",
    "INSERT INTO u (id, /* it's */ password) OVERRIDING SYSTEM VALUE VALUES -- (bob's)\n(1, '‹wren›'), -- a\nROW(2, $$‹it's›$$)",
    "INSERT INTO u (tags, password) VALUES (ARRAY['a','b'], '‹wren›') ON CONFLICT (a, b) DO UPDATE SET (a, b) = ('c', 'd')",
    "INSERT INTO u (id, password) SELECT 1, '‹wren›' WHERE NOT EXISTS (SELECT 'a'); INSERT INTO u (password) SELECT p FROM t WHERE a = 'b'",
    "  11\tINSERT INTO u (id, password)\n  12\tVALUES (1,\n  13\t  '‹wren›'),\n  14\t(2, '‹plum›');\n",
    "+INSERT INTO u (id, password) VALUES\n+  (1, '‹wren›'),\n+  (2, '‹plum›');\n",
    "INSERT INTO settings (name, value) VALUES ('smtp_password', '‹wren›'), ('host', 'mail');",
    "run('INSERT INTO u (id, password) VALUES (1, \\'‹wren›\\')')",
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

test("a form's part whose header is cut at its start", () => {
  expectHidden("text", 'form-data; name="password"\n\n‹Tulip7gravel42›\n--b--\n');
});

test("a record that mentions a key's header goes out at once", () => {
  const record = expandSamples('{"id":1,"result":"the file starts with {{BEGIN}}"}\n');
  expect(sentOf("jsonl", record)).toBe(record);
});

test("a list in JSON that is far into a string leaves the rest of that string", () => {
  const inner = JSON.stringify({ note: "ab ".repeat(120), password: ["‹plum-9-b›"], next: "stays" }, null, 2);
  expectHidden("text", JSON.stringify({ file: inner }));
});

test.each([
  ["json", '{"key":"db.password","vStr":"‹wren›"}'],
  ["text", '{"key":"db.password","vStr":"‹wren›"}'],
])("Jaeger's tags in %s: %s", (format, marked) => expectHidden(format, marked));

describe.each<[string, (text: string) => string]>([
  ["in a string of a record", (text) => JSON.stringify({ out: text, next: "a: AAECAwQF" })],
  ["in a string, with CRLF", (text) => JSON.stringify({ out: `done\n${text}`.replaceAll("\n", "\r\n") })],
  ["behind a container's name", (text) => text.replace(/^(?=.)/gm, "web-1  | ")],
  ["behind a time", (text) => text.replace(/^(?=.)/gm, "2027-01-02T10:00:00.123Z ")],
])("a text %s", (_name, wrap) => {
  test.each([
    'apiVersion: v1\ndata:\n  a: ‹AAECAwQF›\n  b: "‹d3Jlbg==›"\nkind: Secret\n',
    "kind: Secret\nstringData:\n  a: ‹C:\\new›",
    "apiVersion: v1\ndata:\n  a: AAECAwQF\nkind: ConfigMap\n",
    JSON.stringify({ apiVersion: "v1", data: { a: "‹AAECAwQF›", b: "‹d3Jlbg==›" }, kind: "Secret" }, null, 2),
    "- type: env\n  value: ‹wren›\n  name: DB_PASSWORD\n",
    '[[env]]\nvalue = "‹wren›"\nname = "DB_PASSWORD"\n',
    '{"value":{"stringValue":"‹wren›"},"key":"password"}',
    "INSERT INTO u (id, pin, password)\nVALUES -- it's two\n(1,\n‹4821›, '‹wren›'),\n(2, NULL, '‹plum›');\n",
    "ctx {'user': 'bob', 'password':\n'‹plumtree›'}\n",
    "name,password,city\nbob,‹plumtree›,Oslo\n",
    "h.example\tFALSE\t/\tTRUE\t0\tsid\t‹{{A20}}›\n",
    "331 Password required\nPASS ‹wren›\n",
  ])("%j", (marked) => expectHidden("text", wrap(marked)));
});

test("a Secret in a string of a string", () => {
  const out = "apiVersion: v1\ndata:\n  a: ‹AAECAwQF›\nkind: Secret\n";
  expectHidden("text", JSON.stringify({ body: JSON.stringify({ out }) }));
});

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileFieldPaths } from "../../src/formats/field-paths.js";
import { advanceStream, openStream } from "../../src/formats/sanitize.js";
import { DEFAULT_LIMITS } from "../../src/limits.js";
import { expandSamples } from "../../src/policy/samples.js";
import { call, failureOf, profileWith, streamIn } from "../support/formats.js";
import { expectHidden, scrub, standard } from "./support.js";

const TABLE = "name,password,city\nbob,‹wren›,Oslo\nann,‹password›,Rome\n";

test.each([
  ["plain", TABLE],
  ["no last line break", TABLE.trimEnd()],
  ["CRLF", TABLE.replaceAll("\n", "\r\n")],
  ["CR", TABLE.replaceAll("\n", "\r")],
  ["a byte-order mark", '\ufeff"password",n\n‹wren›,1\n'],
  ["tabs", TABLE.replaceAll(",", "\t")],
  ["semicolons, with commas in cells", "name, first;PASSWORD\nbob, jr;‹1,5›\n"],
  ["blanks around cells", 'name , password\nbob , "‹wren›" \n'],
  ["a title", `Users\n${TABLE}`],
  ["a title with a comma", `Users, March\n\n${TABLE}`],
  ["a title that names a secret", `Passwords\n${TABLE}`],
  ["a padded title", `Users,,\n,,\n${TABLE}`],
  ["notes above", `Exported,2027-01-02\nBy,bob\n${TABLE}`],
  ["Excel's separator line", `sep=;\n${TABLE.replaceAll(",", ";")}`],
  ["an index with no title", ",name,password\nx,bob,‹wren›\ny,ann,‹fig›\n"],
  ["one column", "password\n‹wren›\n‹plum tree›\n"],
  ["two files joined", TABLE + TABLE],
  ["a second table", `id,note\n1,x\n\n${TABLE}`],
  ["a ragged row", "name,password\nbob,‹wren›\ncy,‹fig›,token\nann,‹elm›\n"],
  ["a sensitive word as data", "name,method\nbob,password\nann,oauth\n"],
  ["settings", "name,value\nDB_PASSWORD,‹wren›\nDB_HOST,db\n"],
  ["a quoted cell of several lines", 'a,b\n"say ""hi""\n‹{{BEGIN}}\n{{A64}}\n{{END}}›",x\n'],
  ["JSON in a cell", 'a,b\n"{""password"":""‹wren5520x›""}",x\n'],
])("%s", (_name, marked) => expectHidden("csv", marked));

test.each([
  ["no header, and a secret first", "db.password,‹wren›\ndb.host,localhost\ntimeout,30\nsmtp.password,‹fig tree›\n"],
  ["no header, and a secret later", "host,localhost\npassword,‹wren›\nAPI_KEY,‹Zq7w9Kp22›\nport,5432\n"],
  ["one row", "DB_PASSWORD;‹wren›"],
  ["quotes and a byte-order mark", '\ufeff"db.password","‹wren,1›"\r\n"db.user","bob"\r\n'],
  ["a bare name first", "password,‹Zq7w9Kp22›\nuser,bob\n"],
  ["a bare name and a word", "password,‹wren›\nhost,db\nretention,7\nsecret,‹plumtree›\n"],
  ["a bare name and a word, alone", "Password;‹Plum tree›"],
  ["a header or a setting", "password,‹nickname›\n‹wren›,bob\n‹secret›,‹plumtree›\n"],
  ["two titles", "password,lastLogin\n‹wren›,today\n"],
  ["two sensitive titles", "api_key,api_secret\n‹wren›,‹plumtree›\n"],
  ["a bare name and a weak password", "password,‹hunter2›\n"],
  ["groups between blank rows", "db.host,db\n\nsmtp.password,‹wren›\nsmtp.host,mail\n\napi.token,‹Zq7w9Kp22›\n"],
  ["a title", "Settings\ndb.password,‹wren›\ndb.host,db\n"],
  ["a delimiter at each row's end", "db.password,‹wren›,\ndb.host,db,\nredis.password,‹fig›,\n"],
  ["any two titles", "Einstellung;Inhalt\nDB_PASSWORD;‹wren›\nDB_HOST;db\n"],
  ["longer titles", "env,config_key,config_value,note\nprod,DB_PASSWORD,‹wren›,old\nprod,DB_HOST,db,new\n"],
  [
    "a column between name and value",
    "Name,Type,Value\n/prod/db/password,SecureString,‹wren›\n/prod/db/host,String,db\n",
  ],
  ["the value before the name", "value,name\n‹wren›,password\ndb,host\n"],
  ["two values", "Setting,Old value,New value\nAdmin password,‹wren›,‹fig›\nTheme,dark,light\n"],
  ["three columns and no header", "prod,db.password,‹Zq7w9Kp22›\nprod,db.host,db1\ntest,db.password,‹wren›\n"],
  ["a note after the value", "db.host,db1,main\ndb.password,‹Zq7w9Kp22›,rotate\n"],
  ["references", `db.password,\${DB_PASSWORD}\napi_key,\npassword_min_length,12\n`],
  ["a header that opens with a sensitive title", "password,city\n‹wren›,Oslo\n‹password›,Rome\n"],
  ["dotted titles", "user.password,user.city\n‹wren›,Oslo\n"],
  ["titles in capitals", "DB_PASSWORD,DB_HOST\n‹wren›,db\n"],
  ["one dotted title among others", "id,user.password,city,address2\n1,‹wren›,Oslo,x\n"],
  ["a sensitive title beside values", "api_key,value\n‹wren›,12\n"],
  ["a first value that reads as a name", "db.password,‹mysecret›\ns3.bucket,logs\nOAUTH2_URL,x\n"],
  ["a key and its id", "name,key_id,region\nDB_PASSWORD,Zq7w9Kp22,eu\n"],
  ["a first value that reads as a title", "db.role,owner\ndb.password,‹wren›\n"],
  ["counts", "method,count\npassword,12345\ntoken,977\n"],
  ["a list of secrets' owners", "name,owner\nDB_PASSWORD,alice\n"],
  ["a schema", "column,type,null\npassword,varchar,no\napi_key,text,yes\n"],
  ["a way to log in", "user,method,request\nbob,password,7f3a9c21d0b84e6f\n"],
])("names beside values: %s", (_name, marked) => expectHidden("csv", marked));

describe("a secret with one line to a row", () => {
  const lines = expandSamples("MIIE{{A60}} {{A32}}+{{A31}} {{A20}}/{{A43}}").split(" ");

  test.each([
    ["the last column", (line, at) => `2027-01-02T03:04:0${at}Z,info,${line}`],
    ["the first column", (line, at) => `${line},${at * 7},web-1`],
    ["a middle column", (line, at) => `${at + 8};${line};${"ab".repeat(at)}`],
    ["quoted cells", (line, at) => `"${at + 8}","${line}","web"`],
    ["tabs", (line, at) => `${at + 8}\t${line}\tweb`],
    ["a prefix in the cell", (line, at) => `${at},#5 0.${at}12 ${line},x`],
    ["a request id beside it", (line, at) => `7f3a9c21-d0b8-4e6f-9a1${at}-0c5d2e8b7a64,${line},x`],
  ])("a private key in %s", (_name, rowOf) => {
    for (const lastLine of ["{{A22}}==", "Qw==", "{{A44}}"])
      for (const lineBreak of ["\n", "\r\n"]) {
        const [first, ...rest] = [...lines, lastLine].map((line) => `‹${line}›`);
        const rows = ["message", "{{BEGIN}}", first, "the db is ready", ...rest, "{{END}}", "done"].map(rowOf);
        expectHidden("csv", rows.join(lineBreak) + lineBreak);
      }
  });

  test("a private key in the only column, which ends the input", () =>
    expectHidden("csv", `line\n{{BEGIN}}\n${[...lines, "Qw==", "{{END}}"].map((line) => `‹${line}›`).join("\n")}`));

  test("a private key without its header", () =>
    expectHidden("csv", "n,line\n1,‹MIIEvQIBADANBgkqhkiG9w0BAQEFAASC{{A32}}›\n2,‹{{A64}}›\n3,done\n"));

  test("a known value", () => {
    const secrets = ["first-line-aa1\nsecond line\nthird-line-cc3", "postgres-Zq7w9"];
    const table = "n,line,db\n1,‹first-line-aa1›,x\n2,‹second line›,x\n3,‹third-line-cc3›,postgres\n4,done,x\n";
    expectHidden("csv", table, standard, { secrets });
  });

  test("each row goes out as soon as it ends", () => {
    const state = openStream({ format: "csv", limits: DEFAULT_LIMITS });
    const rows = ["line", expandSamples("{{BEGIN}}"), ...lines].map((line) => `1,${line}\n`);
    const sent = rows.map((row) =>
      Buffer.from(advanceStream(standard, state, { data: Buffer.from(row) }).output).toString(),
    );
    expect(sent).toEqual([...rows.slice(0, 2), ...lines.map(() => "1,[REDACTED:private-key]\n")]);
  });
});

test("a rule's anchors hold at a cell's ends, and a replacement is quoted where it must be", () => {
  const profile = profileWith([{ pattern: String.raw`^\d{4}$`, action: { kind: "marker", text: 'a,"b' } }]);
  expect(scrub("csv", 'x,y,z\n1234,12345,"1234"\n', profile)).toBe('x,y,z\n"a,""b",12345,"a,""b"\n');
});

test("field paths name columns", () => {
  const profile = { ...standard, fieldPaths: compileFieldPaths({ keep: ["trace"], hide: ["ssn"] }) };
  expectHidden("csv", "SSN,trace,note\n‹1›,ghp_{{A36}},‹ghp_{{A36}}›\n", profile);
});

test("a quote that is never closed, and a row over the limit, are refused", () => {
  expect(failureOf(() => call(standard, "csv", 'a,password\n"bob,wren\nann,fig\n'))).toMatchObject({
    code: "INVALID_ARGUMENT",
    message: expect.stringContaining("row 2: a quoted cell is never closed"),
  });
  const limits = { maxMessageBytes: 20 };
  expect(failureOf(() => streamIn("csv", standard, `a,b\n"${"x".repeat(30)}`, [7], { limits })).code).toBe(
    "RESOURCE_EXHAUSTED",
  );
});

test("every row keeps its cells, and only secrets change", () => {
  const token = expandSamples("ghp_{{A36}}");
  const cell = fc.string({
    unit: fc.constantFrom("a", "7", " ", ",", ";", "\t", '"', "\n", "\r\n", "é", ` ${token} `),
    maxLength: 5,
  });
  const write = (rows, delimiter, lineBreak) =>
    rows
      .map(
        (row) =>
          row.map((text) => (/[,;\t"\n]|^ | $/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)).join(delimiter) +
          lineBreak,
      )
      .join("");
  const property = fc.property(
    fc.array(fc.tuple(cell, cell, cell)),
    fc.constantFrom(",", ";", "\t"),
    fc.constantFrom("\n", "\r\n"),
    fc.integer({ min: 1, max: 50 }),
    (rows, delimiter, lineBreak, size) => {
      const table = [["id", "password", "note"], ...rows.map(([id, password, note]) => [id, `x9${password},`, note])];
      const input = write(table, delimiter, lineBreak);
      const hidden = table.map((row, index) => (index === 0 ? row : row.with(1, "█,")));
      const wanted = write(hidden, delimiter, lineBreak)
        .replaceAll("█,", "[REDACTED:credential]")
        .replaceAll(token, "ghp_***");
      expect(streamIn("csv", standard, input, [size]).output).toBe(wanted);
    },
  );
  fc.assert(property, { seed: 14, numRuns: 300 });
});

test.each([
  ["comments as wide as the table", "# exported 2027-01-02, by bob\n# rows: 2\nuser,password\nbob,‹wren›\n"],
  ["a date above it", "Exported,02.01.2027\nuser,password\nbob,‹wren›\n"],
  ["two notes above tabs", "# Source: a\n# Owner: b\nSetting\tValue\nsmtp.password\t‹fern gully›\nhost\tmail\n"],
  ["a second table as wide", "id,user,password\n1,bob,‹wren›\n\nhost,secret,port\ndb,‹plum›,5432\n"],
  ["bars", "user|password|city\nbob|‹wren›|Oslo\n"],
  [
    "backslashes before quotes",
    'id,note,password\n1,"say \\"hi\\", ok",‹wren›\n2,"{\\"a\\":\\"b\\",\\"secret\\":\\"‹fig7tree›\\"}",‹plum›\n3,"C:\\",‹oak›\n',
  ],
])("a table with %s", (_name, marked) => expectHidden("csv", marked));

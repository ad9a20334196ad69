// The ways in which programs write one text into another. `encode` escapes any part of it, and `wrap` adds what stands around it.
const inJson = (text) => JSON.stringify(text).slice(1, -1);
const hex = (character, digits) => character.charCodeAt(0).toString(16).padStart(digits, "0");
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

export const ESCAPINGS = {
  json: { encode: inJson, wrap: (text) => `{"level":"info","out":"${text}","n":1}` },
  "nested json": { encode: (text) => inJson(inJson(text)), wrap: (text) => `{"body":"{\\"out\\":\\"${text}\\"}"}` },
  "json for html": {
    encode: (text) => inJson(text).replace(/[<>&']/g, (character) => `\\u${hex(character, 4)}`),
    wrap: (text) => `{"msg":"${text}"}`,
  },
  python: {
    encode: (text) => text.replace(/[\\']/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\t", "\\t"),
    wrap: (text) => `stdout=b'${text}'`,
  },
  shell: { encode: (text) => text.replaceAll("'", "'\\''"), wrap: (text) => `+ sh -c '${text}'` },
  nginx: {
    encode: (text) => text.replace(/["\\\n\t]/g, (character) => `\\x${hex(character, 2).toUpperCase()}`),
    wrap: (text) => `200 "${text}" 12`,
  },
  html: {
    encode: (text) => text.replace(/[&<>"']/g, (character) => ENTITIES[character]),
    wrap: (text) => `<pre>\n${text}\n</pre>`,
  },
  query: { encode: encodeURIComponent, wrap: (text) => `GET /x?q=${text}&a=1 HTTP/1.1` },
  csv: { encode: (text) => text.replaceAll('"', '""'), wrap: (text) => `7,"${text}",1` },
};

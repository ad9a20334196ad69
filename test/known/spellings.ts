// How real programs write a value. Built from Node's own encoders where it has one.

const unicodeEscape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
const json = (value: string) => JSON.stringify(value).slice(1, -1);
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };
const xml = (value: string) => value.replace(/[&<>"']/g, (character) => ENTITIES[character]);
const eachByte = (value: string, prefix: string, radix: number, width: number) =>
  [...Buffer.from(value)].map((byte) => prefix + byte.toString(radix).padStart(width, "0")).join("");

export const QUOTINGS: Record<string, (value: string) => string> = {
  raw: (value) => value,
  JSON: json,
  "JSON, ASCII only": (value) => json(value).replace(/[^\0-~]/g, unicodeEscape),
  "JSON with \\/": (value) => json(value).replaceAll("/", "\\/"),
  "JSON, safe for HTML": (value) => json(value).replace(/[<>&'+]/g, unicodeEscape),
  "JSON, all escaped in upper case": (value) =>
    value.replace(/./gs, (unit) => `\\u${unicodeEscape(unit).slice(2).toUpperCase()}`),
  "JSON in JSON": (value) => json(json(value)),
  "URL component": encodeURIComponent,
  "whole URL": encodeURI,
  "URL in lower case": (value) => encodeURIComponent(value).replace(/%../g, (percent) => percent.toLowerCase()),
  "URL, all escaped": (value) => eachByte(value, "%", 16, 2),
  form: (value) => new URLSearchParams({ v: value }).toString().slice(2),
  "shell, single quotes": (value) => value.replaceAll("'", "'\\''"),
  "shell, as Python quotes": (value) => value.replaceAll("'", `'"'"'`),
  "shell, double quotes": (value) => value.replace(/["$`\\]/g, "\\$&"),
  "shell, backslashes": (value) => value.replace(/[ !-$&-*;<>?[-^`{-~]/g, "\\$&"),
  "shell, $'…'": (value) => value.replace(/['\\]/g, "\\$&").replace(/[^ -~]+/g, (run) => eachByte(run, "\\", 8, 3)),
  "shell in JSON": (value) => json(value.replaceAll("'", "'\\''")),
  XML: xml,
  "XML, by number": (value) => value.replace(/[^\w -]/gu, (character) => `&#${character.codePointAt(0)};`),
  "XML, by hex number": (value) => value.replace(/[^\w -]/gu, (each) => `&#x${each.codePointAt(0).toString(16)};`),
  hex: (value) => Buffer.from(value).toString("hex"),
  "hex in upper case": (value) => Buffer.from(value).toString("hex").toUpperCase(),
};

/** Those that can be applied to each other's output. */
export const LAYERS = [
  "JSON",
  "JSON, ASCII only",
  "JSON, safe for HTML",
  "URL component",
  "XML",
  "XML, by number",
  "shell, double quotes",
];

export const WRAPS = ["\n", "\r\n", "\n    ", "\r\n\t", "\\n", "\\r\\n", "\\n  ", "%0A"];

export function wrap(text: string, width: number, lineBreak: string) {
  return (text.match(new RegExp(`.{1,${width}}`, "g")) ?? []).join(lineBreak);
}

// Sanitizes a request or a reply as JSON, but for the parts that its shape calls opaque.
import { latin1 } from "../../bytes.js";
import { Kind } from "../../formats/json/tokens.js";
import { type Document, valuesIn, wordAt } from "../../formats/json/values.js";
import type { CallOptions } from "../../formats/sanitize.js";
import { willAllocate } from "../../meter.js";
import type { OpaqueRole } from "./apis/shape.js";
import { membersOf, type PathNode, stringAt, type Visit, visitPaths } from "./paths.js";
import { spliced, written } from "./splice.js";

/** Gives the input itself if it hides nothing. */
export type Sanitize = (input: Uint8Array, options: Pick<CallOptions, "format" | "keep">) => Uint8Array;

/** JSON Schema's keywords, with Gemini's, by what their values are. Those of any other keyword are sanitized. */
const STRUCTURE = /^(?:type|\$ref|format|required|property_?ordering|multipleOf|(?:exclusive)?(?:min|max)\w+)$/i;
const SCHEMAS = /^(?:items|prefixItems|additionalProperties|(?:any|one|all)_?Of|not|if|then|else)$/i;
const SCHEMAS_BY_NAME = /^(?:properties|patternProperties|\$?defs|definitions)$/;

/** What an API's own keys look like, and the words that say what kind of thing an object is. */
const MEMBER = /^[a-z]+(?:[_A-Z][a-z]+)*$/;
const KIND_KEY = /^(?:type|role|name|media_type|mime_?type)$/i;
const KIND = /^[a-z_/]+(?:64|_\d{8})?$/;

const DATA_URL = /^(?:data:([^,]*);base64,)?/i;
const MEDIA = /^(?:image\/|audio\/|video\/|application\/pdf)/i;
const NOT_BASE64 = /[^\w+/=\s-]/;
const PDF = "%PDF-";

/** A parameter called `password` is no secret, and must not become a string. */
function keepSchema(document: Document, schema: number): void {
  const { tokens } = document;
  if (!tokens.isContainer(schema)) return;
  tokens.keep(schema);
  if (tokens.kind(schema) === Kind.Array) for (const item of valuesIn(document, schema)) keepSchema(document, item);
  for (const [keyword, value] of membersOf(document, schema)) {
    const kind = tokens.kind(value);
    if (SCHEMAS.test(keyword)) {
      keepSchema(document, value);
    } else if (SCHEMAS_BY_NAME.test(keyword) && kind === Kind.Object) {
      tokens.keep(value);
      for (const named of valuesIn(document, value)) {
        tokens.keep(named - 1);
        keepSchema(document, named);
      }
    } else if (STRUCTURE.test(keyword) && kind !== Kind.Object) {
      for (const word of kind === Kind.Array ? [value, ...valuesIn(document, value)] : [value]) tokens.keep(word);
    }
  }
}

/** Gives the string with the file's text sanitized. What is not base64 is itself the text. */
function sanitizedFile(file: string, sanitize: Sanitize): string {
  const [opening, mediaType = ""] = DATA_URL.exec(file) as RegExpExecArray;
  if (MEDIA.test(mediaType)) return file;
  const encoded = file.slice(opening.length);
  const encoding = NOT_BASE64.test(encoded) ? "utf8" : "base64";
  willAllocate(encoded.length);
  const content = Buffer.from(encoded, encoding);
  if (content.includes(0) || latin1(content, 0, PDF.length) === PDF) return file;
  const output = sanitize(content, { format: "text" });
  return output === content ? file : opening + Buffer.from(output).toString(encoding);
}

/** Whoever gave `tool_result` as a password would otherwise break each later request with the same key. */
function keepApiWords(document: Document, members: Map<string, number>): void {
  for (const [key, value] of members) {
    if (MEMBER.test(key)) document.tokens.keep(value - 1);
    if (KIND_KEY.test(key) && KIND.test(wordAt(document, value))) document.tokens.keep(value);
  }
}

/** Marks all that is opaque but the files, and gives those. */
function keepOpaque(document: Document, opaque: PathNode<OpaqueRole>): number[] {
  const { tokens } = document;
  const files: number[] = [];
  const visit: Visit<OpaqueRole> = (role, token, trail) => {
    if (role === "schema") keepSchema(document, token);
    else if (role === "kept" && tokens.isScalar(token)) tokens.keep(token);
    else if (role === "file" && tokens.isString(token)) files.push(token);
    else return;
    // What is around it cannot go whole either.
    for (const step of trail) if (step.token !== token) tokens.keep(step.token);
  };
  visitPaths(document, opaque, visit, (members) => keepApiWords(document, members));
  return files.filter((token) => !tokens.isKept(token));
}

export function sanitizeAround(opaque: PathNode<OpaqueRole>, body: Uint8Array, sanitize: Sanitize): Uint8Array {
  let hasFiles = false;
  const keep = (document: Document): void => {
    for (const token of keepOpaque(document, opaque)) {
      document.tokens.keep(token);
      hasFiles = true;
    }
  };
  const output = sanitize(body, { format: "json", keep });
  if (!hasFiles) return output;
  return spliced(output, (document, changes) => {
    for (const token of keepOpaque(document, opaque)) {
      const file = stringAt(document, token);
      const sanitized = sanitizedFile(file, sanitize);
      if (sanitized !== file) changes.set(token, written(sanitized));
    }
  });
}

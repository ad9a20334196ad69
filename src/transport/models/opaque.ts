// Sanitizes a request or a reply as JSON, but for the parts that its shape calls opaque.
import { Strength } from "../../detect/credentials/names.js";
import { rateField } from "../../detect/structure/named.js";
import { Kind } from "../../formats/json/tokens.js";
import { type Document, valuesIn, withText, wordAt } from "../../formats/json/values.js";
import type { Profile } from "../../formats/profile.js";
import { willAllocate } from "../../meter.js";
import type { Edit, Sink } from "../../redact/writer.js";
import type { OpaqueRole } from "./apis/shape.js";
import { isMedia, mediaTypeAt, type Sanitize, sanitizedFile } from "./files.js";
import { membersOf, type PathNode, parsed, type Visit, visitPaths } from "./paths.js";
import { written } from "./splice.js";

/** JSON Schema's keywords, with Gemini's, by what their values are. Those of any other keyword are sanitized. */
const STRUCTURE = /^(?:type|\$ref|format|required|property_?ordering|multipleOf|(?:exclusive)?(?:min|max)\w+)$/i;
const SCHEMAS =
  /^(?:items|(?:prefix|additional|unevaluated)(?:Items|Properties)|contains|propertyNames|(?:any|one|all)_?Of|not|if|then|else)$/i;
const SCHEMAS_BY_NAME =
  /^(?:properties|patternProperties|\$?defs|definitions|dependencies|dependentRequired|dependentSchemas)$/;

/** What an API's own keys look like, and the words that say what kind of thing an object is. */
const MEMBER = /^[a-z]+(?:[_A-Z][a-z]+)*$/;
const KIND_KEY = /^(?:type|role|name|media_type|mime_?type)$/i;
const KIND = /^[a-z_/]+(?:64|_\d{8})?$/;
const EDIT_BYTES = 160;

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
        if (tokens.kind(named) === Kind.Array) for (const name of valuesIn(document, named)) tokens.keep(name);
      }
    } else if (STRUCTURE.test(keyword) && kind !== Kind.Object) {
      for (const word of kind === Kind.Array ? [value, ...valuesIn(document, value)] : [value]) tokens.keep(word);
    }
  }
}

/** Whether a member's numbers may be secrets: its key says so, or they are a tool's arguments. */
function holdsData(profile: Profile, document: Document, value: number): boolean {
  if (wordAt(document, value - 1) === "input_examples") return true;
  const name = withText(document, value - 1, (key) => rateField(profile, key));
  return name !== undefined && (name.strength >= Strength.Ambiguous || name.detector !== undefined);
}

/** Whoever gave `100000` as a password would otherwise turn a budget into a string. A key may be a number too. */
function keepNumbers(profile: Profile, document: Document, token: number): void {
  const { tokens } = document;
  for (let at = token, end = tokens.after(token); at < end; at++) {
    const kind = tokens.kind(at);
    if (kind === Kind.Number || (kind === Kind.Key && /^\d+$/.test(wordAt(document, at)))) tokens.keep(at);
    else if (kind === Kind.Key && !tokens.isString(at + 1) && holdsData(profile, document, at + 1))
      at = tokens.after(at + 1) - 1;
  }
}

/** Whoever gave `tool_result` as a password would otherwise break each later request with the same key. */
function keepApiWords(profile: Profile, document: Document, members: Map<string, number>, object: number): void {
  const { tokens } = document;
  // Any other may be a tool's result, sent where the API has a list of parts.
  const isOwn = object === 0 || members.has("type") || members.has("model");
  for (const [key, value] of members) {
    if (MEMBER.test(key)) tokens.keep(value - 1);
    if (KIND_KEY.test(key) && KIND.test(wordAt(document, value))) tokens.keep(value);
    if (isOwn && tokens.kind(value) === Kind.Number && !holdsData(profile, document, value)) tokens.keep(value);
  }
}

/** Marks all that is opaque, and gives the files among it that are still to be read. */
function keepOpaque(profile: Profile, document: Document, opaque: PathNode<OpaqueRole>): Set<number> {
  const { tokens } = document;
  const files = new Set<number>();
  const visit: Visit<OpaqueRole> = (role, token, trail) => {
    if (role === "settings" || role === "schema") keepNumbers(profile, document, token);
    if (role === "schema") {
      keepSchema(document, token);
    } else if (role === "headers" && tokens.kind(token) === Kind.Object) {
      for (let at = token; at < tokens.after(token); at++) tokens.keep(at);
    } else if ((role === "kept" && tokens.isScalar(token)) || (role === "file" && tokens.isString(token))) {
      tokens.keep(token);
      // An image's address may be a data URL of anything.
      const type = mediaTypeAt(document, token, role === "file" ? trail.at(-2)?.token : undefined);
      if (type === undefined ? role === "file" : !isMedia(type)) files.add(token);
    } else return;
    // What is around it cannot go whole either.
    for (const step of trail) if (step.token !== token) tokens.keep(step.token);
  };
  visitPaths(document, opaque, visit, (members, object) => keepApiWords(profile, document, members, object));
  return files;
}

/** Gives the edits, in order. `inspect` is shown the body once it is lexed. */
export function editsAround(
  profile: Profile,
  opaque: PathNode<OpaqueRole>,
  body: Uint8Array,
  sanitize: Sanitize,
  inspect?: (document: Document) => void,
): Edit[] {
  const edits: Edit[] = [];
  const onEdit: Sink["edit"] = (from, to, bytes) => {
    willAllocate(EDIT_BYTES + bytes.length);
    edits.push({ from, to, bytes });
  };
  let files: (readonly [from: number, to: number])[] = [];
  const keep = (document: Document): void => {
    const { tokens } = document;
    files = [...keepOpaque(profile, document, opaque)].map((token) => [tokens.start(token), tokens.end(token)]);
    inspect?.(document);
  };
  sanitize(body, { format: "json", keep, onEdit });
  for (const [from, to] of files) {
    const file = parsed(body, from, to) as string;
    const sanitized = sanitizedFile(file, sanitize);
    if (sanitized !== file) onEdit(from, to, written(sanitized));
  }
  return edits.sort((one, other) => one.from - other.from);
}

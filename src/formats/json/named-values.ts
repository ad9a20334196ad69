// Finds the values that a document's structure ties to a sensitive name.
//
//   {"password": ["a", "b"]}                   under a strong key the whole value goes, unless it is a description
//   {"tokens": {"input": 12, "ci": "…"}}       under a plural or a weak one the shape stays, and each value is judged
//   {"value": "…", "name": "DB_PASSWORD"}      a pair, in either order
//   {"data": {"smtp": "…"}, "kind": "Secret"}  a Kubernetes Secret
//   {"columns": ["password"], "rows": [["…"]]} a table
import { latin1 } from "../../bytes.js";
import { isContainer, type Name, Strength, speaksForItself } from "../../detect/credentials/names.js";
import { isMarker } from "../../detect/markers.js";
import { isTemplate } from "../../detect/structure/kubernetes-secrets.js";
import { detectorUnder, isSecretUnder, NAME_KEY, rateField } from "../../detect/structure/named.js";
import { spend } from "../../meter.js";
import { addMatch, type Matches } from "../../search/matches.js";
import type { Call } from "../format.js";
import { isDescription, LITERAL_KEYWORDS } from "./descriptions.js";
import { findInBase64, findInTypedList } from "./encoded-values.js";
import { namedCells } from "./tables.js";
import { Kind } from "./tokens.js";
import { type Document, nameIn, valuesIn, withText, wordAt } from "./values.js";

/** What a name reaches is judged this far down, and hidden whole below that. */
const MAX_LEVELS = 16;
const SUSPECT_STEPS = 100;
const VALUE_STEPS = 200;
export const VALUE_KEY = /^(?:(?:parameter|option|string)?_?val(?:ues?)?|v_?str)$/i;
const KEY_IN_REFERENCE: Name = { strength: Strength.Faint, lists: 0, vague: false, detector: undefined };

class NamedValues {
  /** The objects that are open at the token before `objectsTo`, innermost last. */
  private readonly objects: number[] = [];
  private objectsTo = 0;
  /** The objects whose members have been looked through, and apart from those the items of lists that were tried as typed. */
  private readonly seen = new Set<number>();
  private readonly seenItems = new Set<number>();
  private readonly seenTables = new Set<number>();

  constructor(
    private readonly call: Call,
    private readonly document: Document,
    private readonly found: Matches,
  ) {}

  findAll(): void {
    const { call, document, found } = this;
    const { tokens } = document;
    for (let token = tokens.nextSuspect(0); token < tokens.count; token = tokens.nextSuspect(token + 1)) {
      spend(SUSPECT_STEPS);
      if (tokens.kind(token) === Kind.Key) {
        const name = withText(document, token, (key) => rateField(call.profile, key));
        if (name && this.hidesWhole(name, token + 1)) token = tokens.after(token + 1) - 1;
      } else if (tokens.kind(token) === Kind.String) {
        if (token > 0 && tokens.kind(token - 1) === Kind.Key) this.readNeighbours(token);
        else if (nameIn(call.profile, document, token)) this.readTable(this.objectOf(token));
        findInBase64(call, document, token, found);
      }
    }
  }

  /** The object that has this member. Each call must be for a later one. */
  private objectOf(value: number): number {
    const { tokens } = this.document;
    const { objects } = this;
    for (; this.objectsTo < value; this.objectsTo++) {
      const token = this.objectsTo;
      while (objects.length > 0 && tokens.end(objects[objects.length - 1]) <= tokens.start(token)) objects.pop();
      if (tokens.kind(token) === Kind.Object) objects.push(token);
    }
    return objects[objects.length - 1];
  }

  /** A suspect string may say something of the other members of its object. */
  private readNeighbours(value: number): void {
    const { call, document, found, seenItems } = this;
    const key = wordAt(document, value - 1);
    const name = NAME_KEY.test(key) ? nameIn(call.profile, document, value) : undefined;
    const isSecret = key === "kind" && /^Secret(?:List)?$/.test(wordAt(document, value));
    if (name || isSecret) this.readMembers(this.objectOf(value), name);
    else findInTypedList(call, document, value - 2, seenItems, found);
    if (name) this.readTable(this.objects.at(-2));
  }

  /** A sensitive name may be the title of one of this object's columns. */
  private readTable(object: number | undefined): void {
    const { profile } = this.call;
    if (object === undefined || this.seenTables.has(object)) return;
    this.seenTables.add(object);
    for (const [name, cell] of namedCells(profile, this.document, object)) {
      const detector = detectorUnder(profile, name);
      if (detector >= 0) this.judgeEach(name, name, cell, detector);
    }
  }

  /** Of a pair that has this name, or with none of a Kubernetes Secret. */
  private readMembers(object: number, name: Name | undefined): void {
    const { document, seen } = this;
    const { pair } = this.call.profile.credentials.detectors;
    if (seen.has(object)) return;
    seen.add(object);
    if (!name) this.hideSecretData(object);
    else if (pair >= 0) {
      for (const member of valuesIn(document, object))
        if (VALUE_KEY.test(wordAt(document, member - 1))) this.judgeEach(name, name, member, pair);
    }
  }

  /** The items of a SecretList do not say their own kind. */
  private hideSecretData(object: number, isItem = false): void {
    const { call, document } = this;
    const { tokens } = document;
    const detector = call.profile.secretDataDetector;
    for (const member of detector < 0 ? [] : valuesIn(document, object)) {
      const key = tokens.isContainer(member) ? wordAt(document, member - 1) : "";
      if (key === "items" && !isItem) {
        for (const item of valuesIn(document, member))
          if (tokens.kind(item) === Kind.Object) this.hideSecretData(item, true);
      } else if (key === "data" || key === "stringData") {
        for (const value of valuesIn(document, member))
          if (tokens.kind(value) === Kind.String && !withText(document, value, isTemplate)) this.add(detector, value);
      }
    }
  }

  /** Takes the value under a sensitive key. Returns whether it is a list or an object, and goes whole. */
  private hidesWhole(name: Name, value: number): boolean {
    const { call, document } = this;
    const { tokens, bytes } = document;
    const detector = detectorUnder(call.profile, name);
    const isStrong =
      name.detector !== undefined || (name.strength >= Strength.Secret && !name.vague && !isContainer(name));
    const key = latin1(bytes, tokens.start(value - 1), tokens.end(value - 1));
    // A marker that an earlier pass left in a key, such as `[REDACTED:bearer-token]`, says nothing of the value.
    if (detector < 0 || (name.detector === undefined && key.includes("[REDACTED:"))) return false;
    if (!tokens.isContainer(value) || !isStrong) this.judgeEach(name, memberName(name), value, detector);
    else if (isDescription(document, value)) this.hideLiterals(name, value, detector);
    // OpenAPI's paths and a lock file's folders are no names, and an empty list holds nothing.
    else if (tokens.after(value) > value + 1 && !key.includes("/")) {
      this.add(detector, value);
      return true;
    }
    return false;
  }

  /** Judges a scalar, or each in a container. Those in an object go under `inObjects`, if under any name. */
  private judgeEach(name: Name, inObjects: Name | undefined, value: number, detector: number, level = 0): void {
    const { call, document } = this;
    const { tokens } = document;
    spend(VALUE_STEPS);
    if (tokens.isScalar(value)) {
      const mayBeSecret = tokens.isString(value) || name.strength >= Strength.Ambiguous || name.detector !== undefined;
      if (mayBeSecret && withText(document, value, (text) => isSecretUnder(call.profile, name, text)))
        this.add(detector, value);
    } else if (tokens.isContainer(value) && level === MAX_LEVELS) this.add(detector, value);
    else if (tokens.kind(value) === Kind.Array) {
      for (const item of valuesIn(document, value)) this.judgeEach(name, inObjects, item, detector, level + 1);
    } else if (isDescription(document, value)) this.hideLiterals(name, value, detector, level);
    else if (tokens.kind(value) === Kind.Object) {
      for (const member of valuesIn(document, value)) {
        const under = VALUE_KEY.test(wordAt(document, member - 1)) ? name : inObjects;
        if (
          under &&
          !withText(document, member - 1, (key) =>
            speaksForItself(call.profile.credentials.vocabulary, key, 0, key.length),
          )
        )
          this.judgeEach(under, inObjects, member, detector, level + 1);
      }
    }
  }

  private hideLiterals(name: Name, description: number, detector: number, level = 0): void {
    const { document } = this;
    const { tokens } = document;
    for (const value of level < MAX_LEVELS ? valuesIn(document, description) : []) {
      spend(VALUE_STEPS);
      const key = tokens.kind(description) === Kind.Object ? wordAt(document, value - 1) : "";
      if (LITERAL_KEYWORDS.test(key)) this.judgeEach(name, name, value, detector, level + 1);
      // A reference names a key of a Secret, in words.
      else if (key === "key") this.judgeEach(KEY_IN_REFERENCE, undefined, value, detector, level + 1);
      else if (tokens.isContainer(value) && key !== "properties") this.hideLiterals(name, value, detector, level + 1);
    }
  }

  private add(detector: number, value: number): void {
    const { call, document } = this;
    const { tokens } = document;
    const [start, end] = [tokens.contentStart(value), tokens.contentEnd(value)];
    const isHidden =
      tokens.isString(value) &&
      withText(document, value, (text) => isMarker(call.scanner.cache, call.profile.markers, text));
    if (start < end && !isHidden) addMatch(this.found, detector, start, end);
  }
}

/** The name that the members of an object are judged under. Under `keys` or `session` they are none's. */
function memberName(name: Name): Name | undefined {
  if (name.strength < Strength.Weak) return undefined;
  return name.strength >= Strength.Secret ? name : { ...name, strength: Strength.Weak, lists: 0 };
}

/** Adds a match for each value that is a secret by its name, or holds one encoded. */
export function findNamedValues(call: Call, document: Document, found: Matches): void {
  if (document.tokens.nextSuspect(0) < document.tokens.count) new NamedValues(call, document, found).findAll();
}

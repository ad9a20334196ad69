// Finds the places of a JSON document that an API's shape names.
//
//   messages.*.content.*[type=thinking][signature].thinking|signature
//
//   a|b       either member            [key]        only an object that has this member, and not as null, false or ""
//   *         any item of a list       [!key]       only one that does not
//   #         any item of a list       [key=a|b*]   only one in which it is one of these strings; `*` is any text
//             whose index matters      [!key=a|b*]  only one in which it is none of them
//
// A profile's field paths would not do here. They cannot ask about a neighbour, and they go on into a document in a
// string, so that a tool's result could pass for the API's own members.
import { latin1 } from "../../bytes.js";
import { Kind } from "../../formats/json/tokens.js";
import { type Document, valuesIn, wordAt } from "../../formats/json/values.js";
import { spend } from "../../meter.js";

/** Paths that begin alike share their nodes. */
export interface PathNode<Role> {
  /** By key, or by `*` or `#`. */
  readonly next: Map<string, PathNode<Role>>;
  /** By the condition as it is written. */
  readonly branches: Map<string, { readonly condition: Condition; readonly node: PathNode<Role> }>;
  readonly roles: Role[];
}

interface Condition {
  readonly key: string;
  readonly isNegated: boolean;
  readonly values: RegExp | undefined;
}

/** One step down. */
export interface Step {
  readonly key: string | number;
  readonly token: number;
  /** Whether the path has `#` here. */
  readonly isIndexed: boolean;
}

/** `trail` leads from the root to the token, and is valid only during the call. */
export type Visit<Role> = (role: Role, token: number, trail: readonly Step[]) => void;

const PART = /\[[^\]]*\]|[^.[]+/g;
const ABSENT = /^(?:null|false|"")$/;
const LONGEST_ABSENT = "false".length;
const VALUE_STEPS = 100;

function newNode<Role>(): PathNode<Role> {
  return { next: new Map(), branches: new Map(), roles: [] };
}

function conditionOf(part: string): Condition {
  const [, not, key, values] = /^\[(!?)(\w+)(?:=(.+))?\]$/.exec(part) as RegExpExecArray;
  const pattern = values?.replaceAll(".", "\\.").replaceAll("*", ".*");
  return { key, isNegated: not !== "", values: pattern ? new RegExp(`^(?:${pattern})$`, "i") : undefined };
}

function addPath<Role>(node: PathNode<Role>, [part, ...rest]: string[], role: Role): void {
  if (part === undefined) {
    node.roles.push(role);
  } else if (part.startsWith("[")) {
    const branch = node.branches.get(part) ?? { condition: conditionOf(part), node: newNode() };
    node.branches.set(part, branch);
    addPath(branch.node, rest, role);
  } else {
    for (const key of part.split("|")) {
      const next = node.next.get(key) ?? newNode();
      node.next.set(key, next);
      addPath(next, rest, role);
    }
  }
}

/** The empty path is the document itself. */
export function compilePaths<Role extends string>(paths: Partial<Record<Role, readonly string[]>>): PathNode<Role> {
  const root = newNode<Role>();
  for (const role of Object.keys(paths) as Role[])
    for (const path of paths[role] ?? []) addPath(root, path.match(PART) ?? [], role);
  return root;
}

/** Each path under each of the prefixes. */
export function under(prefixes: readonly string[], paths: readonly string[]): string[] {
  return prefixes.flatMap((prefix) => paths.map((path) => `${prefix}.${path}`));
}

/** A value as it is written, one character a byte. */
export function writtenAt({ bytes, tokens }: Document, token: number): string {
  return latin1(bytes, tokens.start(token), tokens.end(token));
}

export function parsed(bytes: Uint8Array, from: number, to: number): unknown {
  return JSON.parse(Buffer.from(bytes.buffer, bytes.byteOffset + from, to - from).toString());
}

export function valueAt({ bytes, tokens }: Document, token: number): unknown {
  return parsed(bytes, tokens.start(token), tokens.end(token));
}

export function stringAt(document: Document, token: number): string {
  return valueAt(document, token) as string;
}

/** An object's values by key, and none of anything else. Of a repeated key the last counts, as it will upstream. */
export function membersOf(document: Document, object: number): Map<string, number> {
  const members = new Map<string, number>();
  if (document.tokens.kind(object) !== Kind.Object) return members;
  for (const value of valuesIn(document, object)) {
    spend(VALUE_STEPS);
    members.set(wordAt(document, value - 1), value);
  }
  return members;
}

function isPresent(document: Document, value: number): boolean {
  const { tokens } = document;
  return tokens.end(value) - tokens.start(value) > LONGEST_ABSENT || !ABSENT.test(writtenAt(document, value));
}

function holds(document: Document, { isNegated, values }: Condition, value: number | undefined): boolean {
  if (value === undefined) return isNegated;
  if (!values) return isPresent(document, value) !== isNegated;
  return (document.tokens.isString(value) && values.test(stringAt(document, value))) !== isNegated;
}

/** Visits in no set order. `onObject` is shown the members of each object that a path goes through. */
export function visitPaths<Role>(
  document: Document,
  root: PathNode<Role>,
  visit: Visit<Role>,
  onObject?: (members: Map<string, number>, object: number) => void,
): void {
  const trail: Step[] = [];
  const enter = (step: Step, node: PathNode<Role> | undefined): void => {
    if (!node) return;
    trail.push(step);
    walk(step.token, node);
    trail.pop();
  };
  const walk = (token: number, node: PathNode<Role>, known?: Map<string, number>): void => {
    for (const role of node.roles) visit(role, token, trail);
    if (node.next.size + node.branches.size === 0) return;
    const kind = document.tokens.kind(token);
    if (kind === Kind.Array) {
      let key = 0;
      for (const item of valuesIn(document, token)) {
        spend(VALUE_STEPS);
        enter({ key, token: item, isIndexed: false }, node.next.get("*"));
        enter({ key: key++, token: item, isIndexed: true }, node.next.get("#"));
      }
    } else if (kind === Kind.Object) {
      const members = known ?? membersOf(document, token);
      if (!known) onObject?.(members, token);
      for (const [key, value] of members)
        if (key !== "*" && key !== "#") enter({ key, token: value, isIndexed: false }, node.next.get(key));
      for (const { condition, node: branch } of node.branches.values())
        if (holds(document, condition, members.get(condition.key))) walk(token, branch, members);
    }
  };
  if (document.tokens.count > 0) walk(0, root);
}

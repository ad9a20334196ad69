// The build compiles the built-in profiles once, so that a command or a daemon starts without parsing any rule.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import type { Profile } from "../formats/profile.js";
import type { CompiledRule } from "../search/rules/compile-rules.js";
import type { MatchSpec } from "../search/rules/match-spec.js";
import type { PackConfig } from "./read/schema.js";

const FOLDER = new URL("./snapshots/", import.meta.url);
const PARTS = "parts";

export interface Snapshot {
  readonly profile: Profile;
  /** Of the pack files that went into it. */
  readonly hash: string;
}

/** The built-in packs, parsed, and their rules, compiled, for a policy's profiles to reuse. Keyed by content, so never stale. */
interface Parts {
  /** By the file's text. */
  readonly packs: Map<string, PackConfig>;
  /** By `keyOfSpec`. */
  readonly rules: Map<string, CompiledRule>;
}

/** A rule compiles the same whatever its action. */
export function keyOfSpec(spec: MatchSpec): string {
  return JSON.stringify({ ...spec, action: undefined });
}

/** Nothing when run from source, or when the build's V8 wrote a format that this one cannot read. */
function read<T>(name: string): T | undefined {
  try {
    return deserialize(readFileSync(new URL(`${name}.bin`, FOLDER)));
  } catch {
    return undefined;
  }
}

export function readSnapshot(profileName: string): Snapshot | undefined {
  return read(profileName);
}

let parts: Parts | undefined;

export function builtInParts(): Parts {
  parts ??= read<Parts>(PARTS) ?? { packs: new Map(), rules: new Map() };
  return parts;
}

export function writeSnapshots(snapshots: readonly Snapshot[]): void {
  const write = (name: string, value: Snapshot | Parts): void =>
    writeFileSync(new URL(`${name}.bin`, FOLDER), serialize(value));
  mkdirSync(FOLDER, { recursive: true });
  for (const snapshot of snapshots) write(snapshot.profile.name, snapshot);
  write(PARTS, builtInParts());
}

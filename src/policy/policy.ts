import { ScrubdError } from "../errors.js";
import type { Profile, Trial } from "../formats/profile.js";

/** Every profile that a request may select, compiled. Plain data. */
export interface Policy {
  /** Identifies the rules in force. It is published as a metric, so known values and keys have no part in it. */
  readonly hash: string;
  readonly profiles: Map<string, Profile>;
  readonly descriptions: Map<string, string>;
  /** The absolute path of each of the operator's files that was read, secrets' files included. */
  readonly files: string[];
  /** What loaded, but does not apply as it was written. */
  readonly warnings: string[];
}

/** A policy that did not load. A change to one of `files` may mend it. */
export class PolicyError extends ScrubdError {
  readonly files: string[];

  constructor(message: string, files: string[]) {
    super("INVALID_ARGUMENT", message);
    this.files = files;
  }
}

/** The error does not repeat the name, which a caller may have filled with anything. */
export function selectProfile<T>(policy: { readonly profiles: ReadonlyMap<string, T> }, name: string): T {
  const profile = policy.profiles.get(name);
  if (profile !== undefined) return profile;
  const names = [...policy.profiles.keys()].join(", ");
  throw new ScrubdError("INVALID_ARGUMENT", `unknown profile; the profiles are ${names}`);
}

export function trialNotice(profileName: string, { ids }: Trial): string {
  return `in profile ${profileName}, these rules only report, and hide nothing: ${ids.join(", ")}`;
}

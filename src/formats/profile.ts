import type { Detection } from "../detect/detection.js";
import type { FieldPaths } from "./field-paths.js";

/** A compiled profile: immutable plain data, so that it can be sent to a worker or saved. */
export interface Profile extends Detection {
  readonly name: string;
  /** The longest text of one call, item or section. Infinity for none. */
  readonly maxTextBytes: number;
  readonly fieldPaths: FieldPaths;
  readonly json: JsonSettings;
  readonly prompt: PromptSettings;
  readonly trial?: Trial;
}

/**
 * The detectors that only report. They run apart from the others, whose edits alone count, so that they can neither
 * shield a secret from another rule nor hold a stream back.
 */
export interface Trial {
  readonly ids: readonly string[];
  readonly profile: Profile;
  readonly takesKnown: boolean;
}

export interface JsonSettings {
  /** In code points. Infinity for no cap. */
  readonly maxStringLength: number;
  readonly maxListItems: number;
  /** In bytes, of the numbers that some rule could match and ask that the text end there, as `^\d{6}$` does. */
  readonly shortestAnchoredNumber: number;
}

export interface PromptSettings {
  /** The tags that the profile's own rules neutralize. */
  readonly tags: readonly string[];
  /** One rule, which matches a tag of any name. Its marker has `{{tag}}` still in it. */
  readonly anyTag: Detection | undefined;
}

const uncappedProfiles = new WeakMap<Profile, Profile>();

/** Caps are for one text or document in a prompt. They would cut a conversation or a batch of telemetry short. */
export function uncapped(profile: Profile): Profile {
  const known = uncappedProfiles.get(profile);
  if (known) return known;
  const json = { ...profile.json, maxStringLength: Infinity, maxListItems: Infinity };
  return uncappedProfiles.set(profile, { ...profile, maxTextBytes: Infinity, json }).get(profile) as Profile;
}

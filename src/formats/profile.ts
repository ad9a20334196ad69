import type { KnownValues } from "../search/known/known-values.js";
import type { RuleSet } from "../search/rules/rule-set.js";
import type { JsonSettings } from "./json/settings.js";
import type { PromptSettings } from "./prompt/settings.js";

/** A compiled profile: immutable plain data, so that it can be sent to a worker or saved. */
export interface Profile {
  readonly name: string;
  readonly rules: RuleSet;
  /** The values that the policy lists. */
  readonly known: KnownValues | undefined;
  /** The longest text of one call, item or section. Infinity for none. */
  readonly maxTextBytes: number;
  readonly json: JsonSettings;
  readonly prompt: PromptSettings;
}

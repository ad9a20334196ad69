import type { RuleSet } from "../../search/rules/rule-set.js";

export interface PromptSettings {
  /** The tags that the profile's own rules neutralize. */
  readonly tags: readonly string[];
  /** One rule, which matches a tag of any name. Its marker has `{{tag}}` still in it. */
  readonly anyTag: RuleSet | undefined;
}

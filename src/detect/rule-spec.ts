import type { MatchSpec } from "../search/rules/match-spec.js";
import type { Action } from "./detection.js";
import type { ValidatorName } from "./validators.js";

export type { AllowlistSpec } from "../search/rules/match-spec.js";
export type { Action };

/** A rule as configured: what it matches, and what becomes of that. */
export interface RuleSpec extends MatchSpec {
  readonly validator?: ValidatorName;
  /** The usages of programs whose secrets it reports. With these or the reader `credentials`, `pattern` may be empty. */
  readonly commands?: readonly string[];
  readonly action: Action;
  /** Lets a match through where it stands in base64 by chance. Only the built-in rules do. */
  readonly sparesEncoded?: boolean;
  /** Gives its marker even where placeholders are asked for. Only the built-in rules for delimiters do. */
  readonly keepsMarker?: boolean;
}

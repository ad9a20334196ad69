// Names that stored policies and packs may hold, and that this release no longer has.
import type { ValidatorName } from "../../detect/validators.js";

/** These weighed a value by the text before it. Each successor lets less through, so a rule hides no less than it did. */
export const RETIRED_VALIDATORS = {
  credential: "literal",
  "credential-setting": "literal",
  "credential-word": "literal",
  "credential-argument": "literal",
  "credential-call": "literal",
  "named-value": "literal",
  "evident-secret": "literal",
  authorization: "literal",
  "random-credential": "literal",
} as const satisfies Record<string, ValidatorName>;

export type RetiredValidator = keyof typeof RETIRED_VALIDATORS;

export function isRetired(validator: string | undefined): validator is RetiredValidator {
  return validator !== undefined && Object.hasOwn(RETIRED_VALIDATORS, validator);
}

// What stored policies and packs may rely on, and this release no longer has or does otherwise.
import type { RuleSpec } from "../../detect/rule-spec.js";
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

/** These weigh how a value looks, and draw the line anew in each release. */
const JUDGING_VALIDATORS: readonly (ValidatorName | undefined)[] = ["literal", "random", "bearer-token"];

/** A change in scrubd that can make a rule's examples fail. It is the cause if they pass with `spec` in the rule's place. */
interface Excuse {
  readonly cause: string;
  readonly spec: RuleSpec;
  readonly skipsCounterExamples?: boolean;
}

export function excusesOf(spec: RuleSpec): Excuse[] {
  const excuses: Excuse[] = [];
  if (spec.decode === undefined) {
    excuses.push({
      cause: 'the rule also reads escapes, unless it has "decode: false"',
      spec: { ...spec, decode: false },
    });
  }
  if (JUDGING_VALIDATORS.includes(spec.validator)) {
    excuses.push({
      cause: `validator "${spec.validator}" may judge a value differently in each release`,
      spec: { ...spec, validator: undefined },
      skipsCounterExamples: true,
    });
  }
  return excuses;
}

import type { RuleSpec } from "../../detect/rule-spec.js";

export const TAG_NAME = /^[A-Za-z][A-Za-z0-9_-]{0,63}$/;
export const TAG_NAME_HINT = "a tag name is an ASCII letter and then up to 63 letters, digits, hyphens or underscores";

export const TAG_PLACEHOLDER = "{{tag}}";
/** Findings become metric labels, so they must not carry a name that a caller chose. */
const SECTION_TAG_RULE = "section-tag";
/** Format characters, variation selectors and fillers: what a reader, or a model, passes over. */
const INVISIBLE = String.raw`[\p{Cf}\x{34F}\x{115F}\x{1160}\x{3164}\x{FE00}-\x{FE0F}\x{FFA0}\x{E0100}-\x{E01EF}]*`;
const FULL_WIDTH_OFFSET = 0xfee0;

/**
 * Fills in `{{tag}}` for a name that fits `TAG_NAME`. In the pattern it stands for every spelling of the name:
 * in any case, in full-width letters, and with invisible characters before, inside or after it.
 */
export function ruleForTag(template: RuleSpec, tag: string): RuleSpec {
  const { id, pattern, action } = template;
  return {
    ...template,
    id: id.replaceAll(TAG_PLACEHOLDER, tag.toLowerCase().replaceAll("_", "-")),
    pattern: pattern.replaceAll(
      TAG_PLACEHOLDER,
      `(?:${INVISIBLE}${[...tag].map(spellings).join(INVISIBLE)}${INVISIBLE})`,
    ),
    action: action.kind === "marker" ? { kind: "marker", text: action.text.replaceAll(TAG_PLACEHOLDER, tag) } : action,
  };
}

/** The same rule for a tag of any name. Its marker is left to be filled in. */
export function ruleForAnyTag(template: RuleSpec): RuleSpec {
  const letter = String.raw`(?i:[a-z\x{FF41}-\x{FF5A}])`;
  const other = String.raw`[0-9_\-\x{FF10}-\x{FF19}\x{FF3F}\x{FF0D}]`;
  const name = `(?:${INVISIBLE}${letter}${INVISIBLE}(?:(?:${letter}|${other})${INVISIBLE})*)`;
  return { ...template, id: SECTION_TAG_RULE, pattern: template.pattern.replaceAll(TAG_PLACEHOLDER, name) };
}

function spellings(character: string): string {
  const code = character.charCodeAt(0);
  return `(?i:[\\x{${code.toString(16)}}\\x{${(code + FULL_WIDTH_OFFSET).toString(16)}}])`;
}

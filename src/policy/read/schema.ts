// Policy and pack files are stored formats: a key here may be joined by new ones, but never renamed or narrowed.
// The descriptions are what editors show, through the JSON Schemas in schema/.
import { z } from "zod";
import { expandBraces, READER } from "../../detect/credentials/compile.js";
import { USAGE } from "../../detect/credentials/usages.js";
import { WORD_LISTS } from "../../detect/credentials/vocabulary.js";
import { READERS } from "../../detect/readers.js";
import { VALIDATORS, type ValidatorName } from "../../detect/validators.js";
import { TAG_NAME, TAG_NAME_HINT } from "../../formats/prompt/tags.js";
import { RETIRED_VALIDATORS, type RetiredValidator } from "./migrations.js";

const text = z.string().min(1);
const texts = z.array(text);
const count = z.int().min(1);

// Names reach markers and metric labels, so they hold nothing that would need escaping there.
const NAME_RULE = "must be up to 100 letters, digits, dots, hyphens and underscores";
const name = z.string().regex(/^[A-Za-z0-9][\w.-]{0,99}$/, NAME_RULE);
const ruleId = z.string().regex(/^(?:[A-Za-z0-9]|\{\{tag\}\})(?:[\w.-]|\{\{tag\}\}){0,99}$/, NAME_RULE);
const variable = z.string().regex(/^[A-Za-z_][\w.-]*$/, "must be the name of an environment variable, without a $");
const keyNames = z.array(z.string().regex(/[^-_.\s]/, "must hold a letter or a digit"));

// Refuses slips that would compile, and then never match what their author meant.
const pattern = text
  .refine(
    (source) => !source.includes("\b"),
    "holds a backspace, which is what \\b means in double quotes; write \\\\b",
  )
  .refine(
    (source) => !/\p{M}/u.test(source) || source === source.normalize(),
    "holds a letter and its accent as two characters; retype it, or write the accent as \\x{...} if that is meant",
  )
  .refine((source) => !source.endsWith("\n"), "ends in a line break; open the block with |- or use single quotes")
  .refine(
    (source) => !/^\/.+\/(?:g|i|gi|ig|gm|gim)$/.test(source),
    "is not written between slashes; use (?i) to ignore case, or [/] for a slash that is meant",
  );
const patterns = z.array(pattern);

/** Each pair of braces multiplies the words that it stands in. */
const MAX_BRACES = 3;
const hasFewBraces = (words: string): boolean => words.split("{").length <= MAX_BRACES + 1;
const usage = text.refine(
  (line) => hasFewBraces(line) && expandBraces(line).every((each) => USAGE.test(each)),
  `must be a program, any words, and a last word that ends in SECRET, with ${MAX_BRACES} pairs of braces at most`,
);
const wordList = text.refine(
  (words) => words.split(/\s+/).every(hasFewBraces),
  `may have ${MAX_BRACES} pairs of braces in a word at most`,
);

const definitions = z
  .record(z.string().regex(/^(?!tag$)[A-Za-z_][\w-]*$/, "must be a word other than tag"), pattern)
  .describe("Named pieces of pattern. {{name}} in a pattern stands for one.");

const actionKeys = {
  replace: z
    .string()
    .refine(
      (marker) => !/[$\\][1-9](?!\d)/.test(marker),
      "is written as it is, with no groups; use capture to keep a part",
    )
    .describe("The marker. [REDACTED:<id>] if the rule has no other action."),
  mask: z
    .strictObject({ keep_last: z.int().min(0).max(64).describe("How many characters stay.") })
    .describe("Writes **** and the value's last characters."),
  pseudonym: z
    .strictObject({
      key_env: variable.describe("The environment variable that holds the key."),
      key_file: text.describe("The file that holds the key."),
    })
    .partial()
    .refine((key) => Object.keys(key).length === 1, "needs one of key_env and key_file")
    .describe("Writes [<id>:<keyed hash>], so that equal values stay joinable."),
};

export function actionKeysIn(keys: object): string[] {
  return Object.keys(actionKeys).filter((key) => key in keys);
}

const REPORT_ONLY = "Counts and reports a match, and leaves the text alone.";

const action = z
  .strictObject({ ...actionKeys, report_only: z.literal(true).describe(REPORT_ONLY) })
  .partial()
  .refine((keys) => Object.keys(keys).length === 1, "needs one of replace, mask, pseudonym and report_only");

const allowKeys = {
  values: texts.describe("Whole values."),
  patterns: patterns.describe("Patterns that match a whole value."),
};

const rule = z
  .strictObject({
    description: z.string(),
    capture: z
      .union([z.int().min(0), text], "must be a group's number or name, or first")
      .describe("The group to hide: its number, its name, or first for the first that is not empty."),
    release_on_silence: count.describe("How many bytes of a match in progress a silence on a live terminal lets go."),
    decode: z.boolean().describe("False keeps the rule from reading lines again with their escapes undone."),
    reader: z.enum(Object.keys(READERS)).describe("Each match only starts this reader, which decides what is hidden."),
    word_start: z.boolean().describe("The match may not follow an ASCII letter or digit."),
    keywords: texts.describe("One of these, in any case, must stand in the match or the 256 bytes before it."),
    entropy: z.number().min(0).lt(8).describe("Shannon entropy, in bits per byte, that the value must exceed."),
    validator: z
      .enum(Object.keys({ ...VALIDATORS, ...RETIRED_VALIDATORS }) as (ValidatorName | RetiredValidator)[])
      .describe("A check that the value must pass."),
    pattern: pattern.describe("RE2 syntax. Required, unless the rule has commands or the reader credentials."),
    commands: z.array(usage).describe("How programs are given a secret, such as: tool login -p SECRET."),
    allow: z
      .strictObject({
        ...allowKeys,
        matches: patterns.describe("Patterns found anywhere in the whole match."),
      })
      .partial()
      .describe("What is let through."),
    ...actionKeys,
    report_only: z.boolean().describe(REPORT_ONLY),
    for_each_tag: z.boolean().describe("Makes the rule once for each of the profile's tags, with {{tag}} filled in."),
    examples: z
      .array(
        z.union([text, z.strictObject({ in: text, out: z.string() })], "must be text in quotes, or have in and out"),
      )
      .describe("Texts in which this rule must hide something."),
    counter_examples: texts.describe("Texts that this rule must leave alone."),
  })
  .partial()
  .extend({ id: ruleId.describe("Names the rule in markers, findings and metrics.") })
  .refine((keys) => keys.reader !== READER || !("pattern" in keys), `has no pattern if its reader is ${READER}`)
  .refine((keys) => "pattern" in keys || keys.reader === READER || ("commands" in keys && !keys.reader), {
    path: ["pattern"],
    error: "is required",
    when: ({ value }) => typeof value === "object" && value !== null,
  })
  .refine((keys) => actionKeysIn(keys).length <= 1, "may have only one of replace, mask and pseudonym")
  .meta({ id: "rule" });

const knownValues = z
  .strictObject({
    env: z.array(variable).describe("Environment variables, each holding one value."),
    files: texts.describe("Files that each hold one value, or folders of such files."),
  })
  .partial()
  .describe("Where to find exact values to hide.");

const fieldPath = z
  .string()
  .regex(
    /^(?:\*\*?|[^.*[\]$][^.*[\]]*|\$[^.*[\]]+)(?:\.(?:\*\*?|[^.*[\]]+))*$/,
    "is not a path: write keys, indexes, * or ** with a dot between them, such as items.*.note",
  );

const tags = z
  .array(z.string().regex(TAG_NAME, `is not valid: ${TAG_NAME_HINT}`))
  .describe("The prompt delimiters to neutralize.");

const profile = z
  .strictObject({
    description: z.string(),
    disable: texts.describe("Ids of rules to leave out of the packs."),
    definitions,
    rules: z.array(rule).describe("The profile's own rules, which come before its packs."),
    actions: z
      .record(text, action)
      .describe('Another action, by id: for a rule, a group of sensitive keys, known-secret, or "*" for all the rest.'),
    allow: z.strictObject(allowKeys).partial().describe("What is let through every rule and sensitive key."),
    known_values: knownValues,
    sensitive_keys: z
      .strictObject({ add: keyNames, remove: keyNames })
      .partial()
      .describe("Changes to the names whose values are hidden, in JSON and in assignments."),
    fields: z
      .strictObject({
        keep: z.array(fieldPath).describe("Values that are never scanned."),
        hide: z.array(fieldPath).describe("Values that are always hidden. This wins over keep."),
      })
      .partial()
      .describe("JSON fields and CSV columns, by dotted path. * is one key or index, and ** any depth."),
    json: z
      .strictObject({
        max_string_length: count.describe("Code points that a string or key keeps."),
        max_list_items: count.describe("Items that a list keeps."),
      })
      .partial()
      .describe("Caps that shorten JSON after it is sanitized."),
    tags,
    max_text_bytes: count.describe("A longer text in one call, item or section is refused."),
  })
  .partial()
  .extend({ use: texts.describe("Built-in packs by name, and pack or gitleaks files by path. [] for none.") });

const editorHint = { $schema: z.string().describe("For editors. scrubd ignores it.") };

function isPack(file: unknown): boolean {
  const keys = Object.keys(file ?? {});
  return !keys.includes("profiles") && (keys.includes("rules") || keys.includes("include"));
}

export const policySchema = z
  .strictObject(
    {
      ...editorHint,
      known_values: knownValues,
      profiles: z.record(name, profile).describe("A profile replaces the built-in one of its name."),
    },
    { error: ({ input }) => (isPack(input) ? "is a pack, not a policy; list it under a profile's use" : undefined) },
  )
  .partial()
  .meta({ title: "scrubd policy" });

export const packSchema = z
  .strictObject({
    ...editorHint,
    description: z.string(),
    include: texts.describe("Pack files whose rules come first. They see this file's definitions."),
    definitions,
    sensitive_keys: z.record(name, keyNames).describe("Names whose values are hidden, under the id of their marker."),
    words: z
      .strictObject(Object.fromEntries(Object.keys(WORD_LISTS).map((list) => [list, wordList])))
      .partial()
      .describe("More words by which names and values are read, parted by blanks."),
    tags,
    rules: z.array(rule),
  })
  .partial()
  .meta({ title: "scrubd pack" });

export type ActionConfig = z.infer<typeof action>;
export type RuleConfig = z.infer<typeof rule>;
export type KnownValuesConfig = z.infer<typeof knownValues>;
export type ProfileConfig = z.infer<typeof profile>;
export type PackConfig = z.infer<typeof packSchema>;

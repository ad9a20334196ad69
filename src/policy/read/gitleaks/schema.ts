// gitleaks reads its keys in any letter case, so they are lowered before they get here. It also takes a number in
// quotes, and a lone text for a list.
import { z } from "zod";

const texts = z
  .preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string()))
  .transform((list) => list.filter(Boolean))
  .default([]);

function anyCase<const T extends readonly string[]>(choices: T): z.ZodType<T[number]> {
  return z.string().toLowerCase().pipe(z.enum(choices));
}

const allowlist = z.strictObject({
  description: z.string().optional(),
  condition: anyCase(["or", "and", "||", "&&", ""]).default("or"),
  regextarget: anyCase(["secret", "match", "line", ""]).default("secret"),
  regexes: texts,
  stopwords: texts,
  paths: texts,
  commits: texts,
  targetrules: texts,
});

// The single table is the older spelling of the list.
const allowlists = { allowlist: allowlist.optional(), allowlists: z.array(allowlist).default([]) };

const rule = z.strictObject({
  id: z.string().min(1),
  description: z.string().default(""),
  regex: z.string().default(""),
  path: z.string().default(""),
  secretgroup: z.coerce.number().int().min(0).default(0),
  entropy: z.coerce.number().min(0).default(0),
  keywords: texts,
  tags: texts,
  required: z.array(z.looseObject({ id: z.string() })).default([]),
  skipreport: z.boolean().default(false),
  ...allowlists,
});

export const gitleaksSchema = z.strictObject({
  title: z.string().optional(),
  description: z.string().optional(),
  minversion: z.string().optional(),
  extend: z
    .strictObject({ path: z.string().default(""), usedefault: z.boolean().default(false), disabledrules: texts })
    .prefault({}),
  rules: z.array(rule).default([]),
  ...allowlists,
});

export type GitleaksAllowlist = z.infer<typeof allowlist>;
export type GitleaksRule = z.infer<typeof rule>;
export type GitleaksConfig = z.infer<typeof gitleaksSchema>;

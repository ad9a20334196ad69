import { fileURLToPath } from "node:url";
import type { ProfileConfig } from "./read/schema.js";

const PACK_FOLDER = fileURLToPath(new URL("../../packs/", import.meta.url));

export const BUILT_IN_PACKS: readonly string[] = ["secrets", "internal", "platform", "delimiters", "personal"];

export function builtInPackFile(name: string): string {
  return `${PACK_FOLDER}${name}.yaml`;
}

export function isBuiltInFile(path: string): boolean {
  return path.startsWith(PACK_FOLDER);
}

const PROMPT_BOUNDS = { json: { max_string_length: 2000, max_list_items: 100 }, max_text_bytes: 64 * 1024 };

const profiles: Record<string, ProfileConfig> = {
  default: {
    description: "Secrets, and those inner workings of an AI agent platform that no ordinary text resembles.",
    use: ["secrets", "platform"],
  },
  agent: { description: "Secrets, and all the inner workings of an AI agent platform.", use: ["secrets", "internal"] },
  secrets: { description: "Secrets only.", use: ["secrets"] },
  internal: { description: "The inner workings of an AI agent platform only.", use: ["internal"] },
  prompt: {
    description: "Secrets and forged delimiters, in text bound for a model's prompt. Caps JSON and the size of a text.",
    use: ["secrets", "delimiters"],
    ...PROMPT_BOUNDS,
  },
  delimiters: {
    description: "Forged delimiters only, for text that must reach a model verbatim. Caps JSON and the size of a text.",
    use: ["delimiters"],
    ...PROMPT_BOUNDS,
  },
  pii: { description: "Secrets and personal data.", use: ["secrets", "personal"] },
};

export const BUILT_IN_PROFILES: ReadonlyMap<string, ProfileConfig> = new Map(Object.entries(profiles));

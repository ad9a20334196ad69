import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./command.js";

/** Each recipe of the docs, with its code blocks. A block that follows "`name`:" is a file of that name. */
export const recipes = readFileSync(join(ROOT, "docs/recipes.md"), "utf8")
  .split("\n## ")
  .slice(1)
  .map((section) => ({
    title: section.split("\n")[0],
    blocks: [...section.matchAll(/(?:`([\w.]+)`:\n\n)?^```(\w+)\n(.*?)^```/gms)].map(([, file, language, text]) => ({
      file,
      language,
      text,
    })),
  }));

export const firstBlockOf = (title: string) => recipes.find((recipe) => recipe.title === title).blocks[0].text;

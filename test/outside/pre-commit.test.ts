// Has pre-commit install the hook from the last commit, as the recipe says. Needs git and the npm registry.
import { expect, test } from "vitest";
import { folderWith, ROOT, run, TOKEN } from "../support/command.js";
import { firstBlockOf } from "../support/recipes.js";

const INSTALL_MS = 600_000;

test(
  "the hook fails on a secret, names its place, and passes without it",
  async () => {
    const commit = (await run("git", ["rev-parse", "HEAD"], { cwd: ROOT })).stdout.trim();
    const cwd = folderWith({
      ".pre-commit-config.yaml": firstBlockOf("pre-commit").replace("COMMIT", commit).replace("URL", ROOT),
      "a b.txt": `one\ntwo ${TOKEN}\n`,
      "clean.txt": "clean\n",
      "image.png": "\x89PNG\r\n\x1a\n\0\0\0\r",
    });
    const options = { cwd, env: { ...process.env, PRE_COMMIT_HOME: folderWith() } };
    const found = await run("sh", ["-c", "git init -q && git add . && pre-commit run"], options);
    expect(found).toMatchObject({ status: 1, stdout: expect.stringContaining("a b.txt:2:5: github-personal-token") });
    expect(found.stdout).not.toContain(TOKEN);
    expect((await run("sh", ["-c", "git rm -qf 'a b.txt' && pre-commit run"], options)).status).toBe(0);
  },
  INSTALL_MS,
);

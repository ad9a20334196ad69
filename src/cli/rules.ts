import { type Command, Option } from "commander";
import { FORMATS } from "./formats.js";

const EXAMPLES = `
Examples:
  scrubd rules list --profile pii
  scrubd rules check --policy policy.yaml --no-secrets
  scrubd rules explain --profile pii 'card 4111 1111 1111 1112'
  tail -n 20 build.log | scrubd rules explain --policy policy.yaml`;

function policyOption(): Option {
  return new Option("--policy <file>", "a policy file, YAML or JSON");
}

function profileOption(): Option {
  return new Option("--profile <name>", "the profile").default("default");
}

function secretsOption(): Option {
  return new Option("--no-secrets", "read no known values or pseudonym keys, where they are not at hand");
}

export function addRulesCommand(program: Command): void {
  const rules = program.command("rules").description("list, check and explain rules").addHelpText("after", EXAMPLES);

  rules
    .command("list")
    .description("list a profile's rules, in order of priority")
    .addOption(profileOption())
    .addOption(policyOption())
    .option("--json", "print JSON, with each rule's pattern")
    .action(async (options) => (await import("./rules-tables.js")).listRules(options));

  rules
    .command("check")
    .description("load a policy as the daemon would and run its examples; with no policy, run the built-in examples")
    .argument("[policy]", "the same as --policy")
    .addOption(policyOption())
    .addOption(secretsOption())
    .option("--strict", "fail on warnings too")
    .action(async (file, options) =>
      (await import("./rules-tables.js")).checkRules({ ...options, policy: file ?? options.policy }),
    );

  rules
    .command("explain")
    .description("say why each value in a text is hidden or let through, and what would change that")
    .argument("[text]", "the text (default: standard input)")
    .addOption(profileOption())
    .addOption(policyOption())
    .addOption(secretsOption())
    .addOption(new Option("--format <format>", "how to read the text").choices(FORMATS).default("text"))
    .action(async (text, options) => (await import("./rules-explain.js")).explainText(text, options));
}

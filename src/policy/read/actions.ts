// A profile's `actions`, laid over what its rules say for themselves.
import { isDeepStrictEqual } from "node:util";
import type { Action } from "../../detect/rule-spec.js";
import { inQuotes, type Place, suggest } from "./place.js";
import { toAction, type WrittenRule } from "./rule.js";
import type { ProfileConfig } from "./schema.js";
import type { Secrets } from "./secrets.js";
import type { Located } from "./yaml-file.js";

const EVERY_ID = "*";

export interface PlacedAction {
  readonly action: Action | "report only";
  readonly place: Place;
}

export function requireId(id: string, ids: readonly string[], place: Place): void {
  if (!ids.includes(id)) throw place.error(`no pack of this profile has a rule ${inQuotes(id)}${suggest(id, ids)}`);
}

export class Actions {
  readonly #byId = new Map<string, PlacedAction>();

  /** `ids` are those that `actions` may name. */
  constructor({ config, place }: Located<ProfileConfig>, ids: readonly string[], secrets: Secrets) {
    for (const [id, written] of Object.entries(config.actions ?? {})) {
      if (id !== EVERY_ID) requireId(id, ids, place.at("actions", id));
      const spot = place.at("actions", id).inRule(id === EVERY_ID ? undefined : id);
      this.#byId.set(id, {
        action: written.report_only ? "report only" : toAction(id, written, spot, secrets),
        place: spot,
      });
    }
  }

  of(id: string): PlacedAction | undefined {
    return this.#byId.get(id) ?? this.#byId.get(EVERY_ID);
  }

  /** One of a profile's own rules keeps a replacement that it has, unless it alone is named. */
  applyToOwn(rule: WrittenRule, packIds: readonly string[]): WrittenRule {
    const { id } = rule.spec;
    const yields = this.#byId.has(id) ? !packIds.includes(id) : this.of(id)?.action === "report only";
    return rule.actionPlace && !yields ? rule : this.#applyTo(rule);
  }

  /** Rules with one marker may find the same text, as the `sk-` rules do. One that is named must win that tie. */
  applyToPacks(rules: readonly WrittenRule[]): WrittenRule[] {
    const ordered: WrittenRule[] = [];
    for (const rule of rules) {
      const sharesMarker = ({ spec }: WrittenRule): boolean => isDeepStrictEqual(spec.action, rule.spec.action);
      const rival = this.#byId.has(rule.spec.id) ? ordered.findIndex(sharesMarker) : -1;
      ordered.splice(rival < 0 ? ordered.length : rival, 0, rule);
    }
    return ordered.map((rule) => this.#applyTo(rule));
  }

  #applyTo(rule: WrittenRule): WrittenRule {
    const given = this.of(rule.spec.id);
    if (!given) return rule;
    if (given.action === "report only") return { ...rule, reportOnly: true };
    return {
      ...rule,
      spec: { ...rule.spec, action: given.action },
      actionPlace: given.place,
      // "*" is for all that is hidden, so it ends no trial.
      reportOnly: rule.reportOnly && !this.#byId.has(rule.spec.id),
      // The outputs were written for the rule's own action.
      examples: rule.examples.map((example) => ({ ...example, out: undefined })),
    };
  }
}

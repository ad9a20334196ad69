// Importing this loads the pattern compiler, which is slow to start.
import { compileCredentials, cueRules, READER } from "../detect/credentials/compile.js";
import type { VocabularySpec } from "../detect/credentials/vocabulary.js";
import type { Action, Detection, Detector } from "../detect/detection.js";
import { matchesByChance } from "../detect/encoded-runs.js";
import { CONTAINER_LINES } from "../detect/readers.js";
import type { RuleSpec } from "../detect/rule-spec.js";
import { ESCAPE_PATTERN } from "../detect/scan.js";
import { KUBERNETES_SECRETS } from "../detect/structure/kubernetes-secrets.js";
import { VALUE_CUES, VALUE_FIRST } from "../detect/structure/value-first.js";
import { compileMarkers, fixedShape, placeholderShape, shapeOf } from "../redact/compile-markers.js";
import { markerOf } from "../redact/replace.js";
import { compileTest } from "../regex/compile.js";
import { reachable } from "../regex/graph.js";
import { grouped } from "../regex/parse.js";
import { Assertion, Op, type Program } from "../regex/program.js";
import { KNOWN_RULE, type KnownValues } from "../search/known/known-values.js";
import { type CompileOptions, compileRules, RuleError } from "../search/rules/compile-rules.js";
import { CONTEXT_BYTES } from "../search/rules/filters.js";
import { NO_PATTERN } from "../search/rules/match-spec.js";
import { containerCue } from "./container/parts.js";
import { compileFieldPaths, FIELD_ID } from "./field-paths.js";
import type { Profile } from "./profile.js";
import { ruleForAnyTag } from "./prompt/tags.js";

/** A profile as configured, with its packs already flattened into one list of rules. */
export interface ProfileSpec {
  readonly name: string;
  /** In order of priority. Those for `tags` are among them. */
  readonly rules: readonly RuleSpec[];
  /** By id, the actions for known values and for groups of sensitive keys. Each has its plain marker otherwise. */
  readonly actions?: ReadonlyMap<string, Action>;
  readonly known?: KnownValues;
  /** Patterns of the whole values that it lets through. */
  readonly allowed?: readonly string[];
  readonly maxTextBytes?: number;
  readonly fields?: Partial<Record<"keep" | "hide", readonly string[]>>;
  /** The words and the sensitive keys by which names are read. */
  readonly vocabulary?: VocabularySpec;
  /** The groups of sensitive keys that take no value by themselves. Rules still read their names. */
  readonly idleGroups?: readonly string[];
  readonly json: {
    /** In code points. No cap if absent. */
    readonly maxStringLength?: number;
    readonly maxListItems?: number;
  };
  /** The tags that `rules` neutralize. */
  readonly tags: readonly string[];
  /** The rule that a prompt's tags are found by, with `{{tag}}` still in it. Without it, no prompt is built. */
  readonly tagRule?: RuleSpec;
}

const FIELD_RANK = -3;
const KEY_RANK = -2;
const KNOWN_RANK = -1;
const NO_WORDS: VocabularySpec = { words: {}, keys: [] };
const IN_NUMBERS = /[\d+.eE-]/;
/** The scan takes its matches before any reader could. */
const ESCAPE_RULE: RuleSpec = {
  id: "escape",
  pattern: ESCAPE_PATTERN,
  reader: "",
  decode: true,
  action: { kind: "marker", text: "" },
};

const VALUE_RULES = VALUE_CUES.map((pattern) => ({ id: VALUE_FIRST, pattern, capture: 1, reader: VALUE_FIRST }));

/** The ways in which a pattern can take a line feed, or ask for a line's start. A wrong yes only costs time. */
const OF_LINES = /\\[nsADWP]|\\x\{?0*[aA]|\^|\(\?[a-z]*s|\n|:space:/;
const WITHIN_LINE = /\[\^[^\]]*\\[ns][^\]]*\]/g;

function containerRule(hasLineRules: boolean): RuleSpec {
  const pattern = containerCue(hasLineRules);
  return { id: CONTAINER_LINES, pattern, capture: 1, reader: CONTAINER_LINES, action: ESCAPE_RULE.action };
}

function detectorOf(kind: Detector["kind"], rank: number, id: string, given?: Action, rule?: RuleSpec): Detector {
  const action = given ?? { kind: "marker", text: markerOf(id) };
  const marker = new TextEncoder().encode(action.kind === "marker" ? action.text : markerOf(id));
  return { id, kind, rank, action, marker, keepsMarker: rule?.keepsMarker === true, reader: rule?.reader };
}

/** An Authorization header's token is hidden together with its scheme, which nobody thinks of as part of the value. */
function compileAllowed(patterns: readonly string[]): Program {
  return compileTest(String.raw`(?i:(?:Bearer|Basic|Token) +)?(?:${patterns.map(grouped).join("|")})\z`);
}

function compileDetection(
  spec: Pick<ProfileSpec, "rules" | "actions" | "known" | "vocabulary" | "allowed" | "idleGroups">,
  options: CompileOptions,
): Detection {
  const { actions, known, vocabulary = NO_WORDS } = spec;
  const readsNames = spec.rules.some(({ reader }) => reader === READER);
  const cues = [...cueRules(vocabulary, spec.rules), ...(readsNames ? VALUE_RULES : [])].map(
    (cue): RuleSpec => ({ ...cue, validator: undefined, action: ESCAPE_RULE.action }),
  );
  const hasLineRules = spec.rules.some(
    ({ sparesEncoded: isBuiltIn, pattern }) => !isBuiltIn && OF_LINES.test(pattern.replace(WITHIN_LINE, "")),
  );
  const written = [...spec.rules, ESCAPE_RULE, containerRule(hasLineRules), ...cues];
  const rules = written.map((rule) => (rule.pattern ? rule : { ...rule, pattern: NO_PATTERN, reader: undefined }));
  const keyIds = [...new Set(vocabulary.keys.map(({ group }) => group))].filter((id) => !spec.idleGroups?.includes(id));
  // A reader or a filter must be able to see all of a marker that a match lies in.
  const tooLong = rules.findIndex((rule) => shapeOf(rule).maxBytes > CONTEXT_BYTES);
  if (tooLong >= 0) throw new RuleError(tooLong, `the replacement is over ${CONTEXT_BYTES} bytes`);
  const detectors = [
    ...rules.map((rule, index) => detectorOf("rule", index, rule.id, rule.action, rule)),
    detectorOf("known", KNOWN_RANK, KNOWN_RULE, actions?.get(KNOWN_RULE)),
    ...keyIds.map((id) => detectorOf("key", KEY_RANK, id, actions?.get(id))),
    detectorOf("key", FIELD_RANK, FIELD_ID, actions?.get(FIELD_ID)),
  ];
  const fixedShapes = detectors.map(({ marker }) => fixedShape(Buffer.from(marker).toString()));
  const freeShapes = detectors.filter(({ action }) => action.kind !== "marker").map(shapeOf);
  const ruleSet = compileRules(rules, options);
  return {
    rules: ruleSet,
    detectors,
    chanceRules: Uint8Array.from(ruleSet.rules, ({ isCue, program }, index) =>
      Number(rules[index].sparesEncoded === true && !isCue && matchesByChance(program)),
    ),
    hasLineRules,
    namedRules: Uint8Array.from(written, ({ reader, pattern }) => Number(reader === READER || !pattern)),
    escapeDetector: spec.rules.length,
    knownDetector: rules.length,
    fieldDetector: detectors.length - 1,
    secretDataDetector: rules.findIndex(({ reader }) => reader === KUBERNETES_SECRETS),
    readers: [...new Set(rules.flatMap(({ reader }) => reader || []))],
    credentials: compileCredentials(vocabulary, written, (id) =>
      keyIds.includes(id) ? rules.length + 1 + keyIds.indexOf(id) : undefined,
    ),
    markers: compileMarkers([...fixedShapes, ...freeShapes, placeholderShape(detectors.map(({ id }) => id))]),
    fixedMarkers: compileMarkers(fixedShapes),
    allowed: spec.allowed?.length ? compileAllowed(spec.allowed) : undefined,
    known,
  };
}

function shortestAnchoredNumber(program: Program): number {
  const { op, arg, next, sets, start } = program;
  const isEnd = (node: number): boolean =>
    op[node] === Op.Assert && (arg[node] & (Assertion.LineEnd | Assertion.TextEnd)) !== 0;
  const seen = new Set<number>();
  for (let nodes = [start], bytes = 0; nodes.length > 0; bytes++) {
    const met = reachable(program, nodes, (node) => op[node] === Op.Byte).filter((node) => !seen.has(node));
    if (met.some(isEnd)) return bytes;
    for (const node of met) seen.add(node);
    nodes = met.filter((node) => op[node] === Op.Byte && IN_NUMBERS.test(sets[arg[node]])).map((node) => next[node]);
  }
  return Infinity;
}

/** Every profile brings the same rule. */
let lastAnyTag: { readonly key: string; readonly detection: Detection } | undefined;

function anyTagOf(tagRule: RuleSpec, options: CompileOptions): Detection {
  const key = JSON.stringify(tagRule);
  if (lastAnyTag?.key !== key)
    lastAnyTag = { key, detection: compileDetection({ rules: [ruleForAnyTag(tagRule)] }, options) };
  return lastAnyTag.detection;
}

export function compileProfile(spec: ProfileSpec, options: CompileOptions = {}): Profile {
  const { maxStringLength = Infinity, maxListItems = Infinity } = spec.json;
  const detection = compileDetection(spec, options);
  return {
    ...detection,
    name: spec.name,
    maxTextBytes: spec.maxTextBytes ?? Infinity,
    fieldPaths: compileFieldPaths(spec.fields ?? {}),
    json: {
      maxStringLength,
      maxListItems,
      shortestAnchoredNumber: Math.min(...detection.rules.rules.map(({ program }) => shortestAnchoredNumber(program))),
    },
    prompt: { tags: spec.tags, anyTag: spec.tagRule && anyTagOf(spec.tagRule, options) },
  };
}

/** A profile of these rules and nothing else. */
export function profileOfRules(
  rules: readonly RuleSpec[],
  options?: CompileOptions,
  vocabulary?: VocabularySpec,
): Profile {
  return compileProfile({ name: "rules", rules, vocabulary, json: {}, tags: [] }, options);
}

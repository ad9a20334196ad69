// The policy in force, and what open streams still need of earlier ones.
import { fork, type StdioOptions } from "node:child_process";
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Policy } from "../policy/policy.js";
import { type SharedPolicy, sharePolicy } from "../policy/share.js";
import { Resident } from "../pool/resident.js";
import type { Log } from "./log.js";
import type { Rulebook } from "./operations.js";
import { type Loaded, Reloading } from "./reloading.js";

/** Each takes about 3 MiB while its streams are idle, and twice that while they are not. */
export const MAX_RETIRED_PROFILES = 24;
/** V8's own choice for young objects would be most of what a reload takes. */
const COMPILER_FLAGS = ["--max-semi-space-size=2"];

/** What no reload changes. */
type Fixed = Omit<Rulebook, "policy">;

/** A policy as jobs get it. */
export interface Edition {
  readonly rulebook: Resident<Rulebook>;
  /** By profile name. */
  readonly digests: ReadonlyMap<string, string>;
}

/** The hold of some streams on the profile that they began with. */
export interface Pin {
  readonly name: string;
  readonly digest: string;
  /** The policy in force if it has that very profile. If not, the profile is retired, and this has it alone. */
  edition: Edition;
  retired: boolean;
  /** Whether it had to make way for later ones. Its streams must then end. */
  evicted: boolean;
  streams: number;
}

/** A shell's `<(…)` names a descriptor, which the process must have too. The report of a crash could quote a secret. */
function descriptorsFor(path = ""): StdioOptions {
  const named = Number(/^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(existsSync(path) ? path : "")?.[1] ?? 0);
  const descriptors = Array.from({ length: Math.max(named, 2) + 1 }, (_, fd) => (fd === named ? fd : "ignore"));
  return [...descriptors, "ipc"];
}

/** In a process of its own, so that neither calls nor workers wait for it. */
function compilePacked(path: string | undefined): Promise<Loaded<Uint8Array>> {
  return new Promise((resolve) => {
    const fail = (cause: unknown): void =>
      resolve({ error: `compiling the policy failed with ${cause}; try \`scrubd rules check\``, files: [] });
    fork(new URL("./policy-process.js", import.meta.url), path === undefined ? [] : [path], {
      execArgv: COMPILER_FLAGS,
      serialization: "advanced",
      stdio: descriptorsFor(path),
    })
      .on("message", resolve)
      .on("error", ({ code }: NodeJS.ErrnoException) => fail(code))
      .on("close", (status, signal) => fail(signal ?? `status ${status}`));
  });
}

async function compile(
  path: string | undefined,
  earlier: SharedPolicy | undefined,
  log: Log,
): Promise<Loaded<SharedPolicy>> {
  const loaded = await compilePacked(path);
  if ("error" in loaded) return loaded;
  const value = sharePolicy(loaded.value, earlier?.largeTables);
  const { warnings, hash, profiles } = value.policy;
  for (const warning of warnings) log.warn({ warning }, "part of the policy does not apply");
  for (const { name, trial } of profiles.values())
    if (trial) log.warn({ profile: name, rules: trial.ids }, "these rules only report, and hide nothing");
  log.info({ hash, profiles: [...profiles.keys()] }, "compiled the policy");
  return { value, files: loaded.files };
}

export class Policies {
  readonly source: Reloading<SharedPolicy>;
  edition: Edition;
  readonly #fixed: Fixed;
  /** By digest, the oldest first. */
  readonly #pins = new Map<string, Pin>();

  /** Throws if the policy does not load. */
  static async load(path: string | undefined, fixed: Fixed, log: Log): Promise<Policies> {
    return new Policies(await Reloading.start("policy", (earlier) => compile(path, earlier, log), log), fixed);
  }

  private constructor(source: Reloading<SharedPolicy>, fixed: Fixed) {
    this.source = source;
    this.#fixed = fixed;
    this.edition = this.#editionOf(source.current);
    source.onChange((shared) => this.#replace(shared));
  }

  /** Keeps a profile for a stream, until `unpin`. The edition need not be in force any more. */
  pin(edition: Edition, name: string): Pin {
    const digest = edition.digests.get(name) as string;
    let pin = this.#pins.get(digest);
    if (pin === undefined) {
      pin = { name, digest, edition, retired: false, evicted: false, streams: 0 };
      this.#pins.set(digest, pin);
      this.#follow(pin);
      this.#evictOldest();
    }
    pin.streams++;
    return pin;
  }

  unpin(pin: Pin): void {
    if (--pin.streams === 0 && !pin.evicted) this.#remove(pin);
  }

  #editionOf({ policy, digests }: Pick<SharedPolicy, "policy" | "digests">): Edition {
    return { rulebook: new Resident({ ...this.#fixed, policy }), digests };
  }

  /** A policy that has not changed stays, and with it the caches that each thread has built for it. */
  #replace(shared: SharedPolicy): void {
    const { rulebook, digests } = this.edition;
    const summaryOf = ({ hash, descriptions }: Policy): unknown => [hash, descriptions];
    if (isDeepStrictEqual([digests, summaryOf(rulebook.value.policy)], [shared.digests, summaryOf(shared.policy)]))
      return;
    this.edition = this.#editionOf(shared);
    for (const pin of this.#pins.values()) if (!pin.retired) this.#follow(pin);
    rulebook.drop();
    this.#evictOldest();
  }

  #follow(pin: Pin): void {
    pin.retired = this.edition.digests.get(pin.name) !== pin.digest;
    if (pin.retired) {
      const { policy } = pin.edition.rulebook.value;
      // A thread's caches last as long as the object that they were built for. The copy has none until it is used.
      const profiles = structuredClone(new Map([...policy.profiles].filter(([name]) => name === pin.name)));
      pin.edition = this.#editionOf({ policy: { ...policy, profiles }, digests: pin.edition.digests });
    } else {
      pin.edition = this.edition;
    }
  }

  #evictOldest(): void {
    const retired = [...this.#pins.values()].filter((pin) => pin.retired);
    for (const pin of retired.slice(0, -MAX_RETIRED_PROFILES)) {
      pin.evicted = true;
      this.#remove(pin);
    }
  }

  #remove(pin: Pin): void {
    this.#pins.delete(pin.digest);
    if (pin.retired) pin.edition.rulebook.drop();
  }
}

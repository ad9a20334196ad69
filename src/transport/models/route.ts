// `--upstream NAME=URL`: serves each model API under `/NAME/`.
import { invalid } from "../../library/options.js";
import type { Service } from "../../service/service.js";
import type { Route } from "../http/server.js";
import { Upstream } from "../upstream.js";
import { MODEL_REQUEST, type Params } from "./codec.js";
import { Memory } from "./memory.js";
import { Relay, type RelaySettings, type Target } from "./relay.js";

export interface ModelSettings extends RelaySettings {
  /** URLs by name. */
  readonly upstream?: ReadonlyMap<string, string>;
  readonly upstreamCa?: string;
  readonly upstreamMemoryBytes: number;
  readonly upstreamMemorySeconds: number;
}

const NAME_AND_PATH = /^\/([^/]+)(\/.*)?$/s;
/** It takes the way of a request with a value to hide. */
const WARM_UP = JSON.stringify({ messages: [{ role: "user", content: "warm\nup: DB_PASSWORD=wren5520x" }] });

export async function modelRoute(service: Service, settings: ModelSettings): Promise<Route> {
  const { tally, policies } = service;
  const { profiles } = policies.edition.rulebook.value.policy;
  if (!profiles.has(settings.upstreamProfile))
    throw invalid(`--upstream-profile must be one of ${[...profiles.keys()].join(", ")}`);
  const memory = new Memory(settings.upstreamMemoryBytes, settings.upstreamMemorySeconds, tally.remembered);
  const targets = new Map<string, Target>();
  for (const [name, url] of settings.upstream ?? []) {
    targets.set(name, { service, settings, memory, name, upstream: await Upstream.open(url, settings.upstreamCa) });
    tally.ofUpstream(name);
  }
  tally.ofMethod(MODEL_REQUEST.name);
  await service.warmUp(MODEL_REQUEST, Buffer.from(WARM_UP), {
    api: "chat",
    profile: settings.upstreamProfile,
  } satisfies Params);

  return (_request, response, path, query) => {
    const [, name, rest = "/"] = NAME_AND_PATH.exec(path) ?? [];
    const target = targets.get(name);
    if (target) new Relay(target, response, rest, query);
    return target !== undefined;
  };
}

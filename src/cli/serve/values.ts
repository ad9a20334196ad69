// Parsers for the values of `scrubd serve`'s flags and variables.
import { InvalidArgumentError } from "commander";
import type { Address } from "../../transport/listen.js";

const UNITS: Record<string, number> = { "": 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30 };
/** Node's timers overflow at 2^31 ms, and then fire at once. */
const MAX_SECONDS = 1_000_000;
const MAX_COUNT = 2 ** 30;

type Parser<Value> = (text: string) => Value;

function within(value: number, least: number, most: number, wanted: string): number {
  if (value >= least && value <= most) return value;
  throw new InvalidArgumentError(`Expected ${wanted} from ${least} to ${most}.`);
}

export function count(least: number, most = MAX_COUNT): Parser<number> {
  return (text) => within(/^\d+$/.test(text.trim()) ? Number(text) : Number.NaN, least, most, "a whole number");
}

export function seconds(least: number): Parser<number> {
  return (text) => within(/^\d*\.?\d+$/.test(text.trim()) ? Number(text) : Number.NaN, least, MAX_SECONDS, "seconds");
}

export function size(least: number, most = UNITS.g): Parser<number> {
  return (text) => {
    const [, digits, unit = ""] = /^(\d+) ?(?:([kmg])ib?)?$/.exec(text.trim().toLowerCase()) ?? [];
    return within(Number(digits) * UNITS[unit], least, most, "bytes, or a size such as 64KiB or 4MiB,");
  };
}

export function address(text: string): Address {
  const path = /^unix:(?:\/\/(?=\/))?(.+)$/.exec(text.trim())?.[1];
  if (path !== undefined) return { path };
  const [, ipv6, name, port] = /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d+)$/i.exec(text.trim()) ?? [];
  if (Number(port) <= 65535) return { host: ipv6 ?? name, port: Number(port) };
  throw new InvalidArgumentError("Expected HOST:PORT, [IPV6]:PORT or unix:PATH.");
}

export function fileMode(text: string): number {
  if (/^0?[0-7]{3}$/.test(text.trim())) return Number.parseInt(text, 8);
  throw new InvalidArgumentError("Expected three octal digits, such as 660.");
}

/** Commander would take a variable set to "false" for a switch that is on. */
export function yesOrNo(text: string): boolean {
  if (/^(true|1)$/i.test(text.trim())) return true;
  if (/^(false|0|)$/i.test(text.trim())) return false;
  throw new InvalidArgumentError("Expected true or false.");
}

export function oneOf(choices: string[]): Parser<string> {
  return (text) => {
    const choice = text.trim().toLowerCase();
    if (choices.includes(choice)) return choice;
    throw new InvalidArgumentError(`Expected one of ${choices.join(", ")}.`);
  };
}

/** The URL is logged, and requests' paths are added to it. */
export function upstreamUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname) return url.href;
  throw new InvalidArgumentError("Expected an http:// or https:// URL with no user, query or fragment.");
}

/** `NAME=URL`, or several with commas or blanks between them, as a variable needs. Commander passes the earlier ones. */
export function namedUpstreams(text: string, earlier?: ReadonlyMap<string, string>): Map<string, string> {
  const upstreams = new Map(earlier);
  for (const each of text.trim().split(/[\s,]+/)) {
    const [, name, url] = /^([\w-]+)=(.*)$/.exec(each) ?? [];
    if (name === undefined) throw new InvalidArgumentError("Expected NAME=URL, with letters, digits, - or _ in NAME.");
    // `/v1/` has the daemon's own paths, and `otlp` labels the telemetry relay's metrics.
    if (upstreams.has(name) || name === "v1" || name === "otlp")
      throw new InvalidArgumentError(`The name ${name} is taken.`);
    upstreams.set(name, upstreamUrl(url));
  }
  return upstreams;
}

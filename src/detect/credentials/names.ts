// What a name says about the value that it is given.
import { wordsOf } from "./words.js";

export type Strength =
  /** A person chose the value, so it may be anything. */
  | "password"
  | "strong"
  /** The name has other uses, so the value must look like a secret as well. */
  | "weak"
  | "none";

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** `PASSWORD_PROD` is a password. */
const VARIANTS = setOf("prod production dev staging test live local old new value hash confirmation base b");
/** Before any name, these make it a setting about a secret: `has_password`, `showPassword`. */
const ABOUT = setOf(`has is use show hide need needs require requires ask prompt forgot invalid incorrect missing wrong
  err error no min max num`);
/** By a name's last word, the words before it that give it another meaning. */
const OTHER_MEANINGS = new Map([
  [
    "token",
    setOf(`page next prev previous continuation pagination cursor sync resume cancel cancellation idempotency bos eos
      pad unk sep cls mask stop start end first last per`),
  ],
  [
    "key",
    setOf(`public pub publishable site host gpg cache primary foreign partition sort row range object routing dedup
      idempotency lock index map group project issue socket page next start last`),
  ],
  ["secret", setOf("existing pull")],
]);
const STRONG_TOKENS = setOf("access refresh auth oauth api bearer session security bot private secret personal admin");
const SHORT_PASSWORDS = setOf("pass pwd pw psk");
const ACCOUNTS = setOf("db smtp mail user admin ftp sql redis ssh sudo become root default ldap bind");

/** A variable of the environment, a flag or a header. */
export function isEnvironmentName(name: string): boolean {
  return /^(?:[^a-z]*$|-|[Xx]-)/.test(name);
}

function weigh(name: string): Strength {
  const words = wordsOf(name);
  if (VARIANTS.has(words.at(-1) ?? "")) words.pop();
  const last = words.at(-1) ?? "";
  const qualifier = words.at(-2) ?? "";
  if (ABOUT.has(qualifier) || OTHER_MEANINGS.get(last)?.has(qualifier)) return "none";
  if (/pass(?:word|wd|phrase|code)$/.test(last)) return "password";
  const isVariable = qualifier !== "" && !/[a-z]/.test(name);
  if (SHORT_PASSWORDS.has(last)) return isVariable || ACCOUNTS.has(qualifier) ? "password" : "weak";
  if (last === "token") return isVariable || STRONG_TOKENS.has(qualifier) ? "strong" : "weak";
  if (last === "secret") return qualifier === "" || qualifier === "tls" ? "weak" : "strong";
  return last === "cookie" ? "weak" : "strong";
}

// A text uses the same few names over and over.
const MAX_REMEMBERED_NAMES = 1024;
const strengths = new Map<string, Strength>();

export function strengthOf(name: string): Strength {
  let strength = strengths.get(name);
  if (strength === undefined) {
    if (strengths.size === MAX_REMEMBERED_NAMES) strengths.clear();
    strength = weigh(name);
    strengths.set(name, strength);
  }
  return strength;
}

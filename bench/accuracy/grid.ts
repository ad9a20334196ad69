// Crosses names, ways of writing, kinds of value and line prefixes. All are invented, and model-labelled.

/** Each name as words. Under a `chosen` one, people pick the value. */
const NAMES = {
  chosen: [
    "password",
    "db password",
    "redis password primary",
    "admin passwd",
    "key passphrase",
    "smtp pass",
    "user pwd",
    "client secret",
    "jwt secret",
    "secret",
    "password 2",
    "kennwort",
  ],
  generated: [
    "api key",
    "api keys",
    "secret key hex",
    "aws secret access key",
    "access token",
    "token",
    "ci job token",
    "stripe key",
    "credentials",
  ],
};

const capital = (word: string): string => word[0].toUpperCase() + word.slice(1);
const STYLES = {
  upper: (words: string[]) => words.join("_").toUpperCase(),
  snake: (words: string[]) => words.join("_"),
  kebab: (words: string[]) => words.join("-"),
  camel: ([first, ...others]: string[]) => first + others.map(capital).join(""),
  pascal: (words: string[]) => words.map(capital).join(""),
};

const json = JSON.stringify;
const shell = (value: string): string => `'${value.replaceAll("'", String.raw`'\''`)}'`;
const python = (value: string): string => `'${value.replace(/['\\]/g, "\\$&")}'`;
const xml = (value: string): string =>
  value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
const same = (value: string): string => value;

interface Writing {
  readonly style: keyof typeof STYLES;
  /** `NAME` and `VALUE` are filled in. */
  readonly text: string;
  readonly encode: (value: string) => string;
  /** Nothing would tell where a value with blanks in it ends. */
  readonly oneWord?: boolean;
}

const inner = (value: string): string => json(value).slice(1, -1);
const way = (style: Writing["style"], text: string, encode = same, oneWord = false): Writing => ({
  style,
  text,
  encode,
  oneWord,
});

export const WRITINGS: Readonly<Record<string, Writing>> = {
  "env file": way("upper", "HOST=db\nNAME=VALUE\nPORT=1"),
  "shell export": way("upper", "export NAME=VALUE", shell),
  "shell local": way("snake", "local NAME=VALUE", same, true),
  INI: way("snake", "[db]\nNAME = VALUE\nport = 1"),
  YAML: way("snake", "db:\n  NAME: VALUE\n  port: 1"),
  "YAML, quoted": way("camel", "db:\n  NAME: VALUE", json),
  "YAML block": way("snake", "NAME: |\n  VALUE\nport: 1"),
  "YAML list": way("snake", "NAME:\n  - VALUE\nport: 1", json),
  "YAML next line": way("snake", "NAME:\n  VALUE\nport: 1"),
  "name and value": way("upper", "- name: NAME\n  value: VALUE", json),
  logfmt: way("snake", "user=bob NAME=VALUE ip=10.0.0.1", same, true),
  "log message": way("snake", "login user: bob, NAME: VALUE, retry: 1", same, true),
  JSON: way("camel", '{"user":"bob","NAME":VALUE,"n":1}', json),
  "JSON in JSON": way("camel", String.raw`{"body":"{\"NAME\":\"VALUE\"}"}`, (value) => inner(inner(value))),
  "env in JSON": way("upper", String.raw`{"out":"HOST=db\nNAME=VALUE\nPORT=1"}`, inner),
  "JSON in CSV": way("camel", '7,"{""NAME"":""VALUE""}"', (value) => inner(value).replaceAll('"', '""')),
  query: way("snake", "GET /login?user=bob&NAME=VALUE&page=2 HTTP/1.1", encodeURIComponent),
  "query in a query": way("snake", "GET /go?to=%2Flogin%3FNAME%3DVALUE&a=1", (value) =>
    encodeURIComponent(encodeURIComponent(value)),
  ),
  "XML element": way("camel", "<db><NAME>VALUE</NAME></db>", xml),
  "XML attribute": way("camel", '<db user="bob" NAME="VALUE"/>', xml),
  "XML pair": way("pascal", '<add key="NAME" value="VALUE"/>', xml),
  flag: way("kebab", "tool login --NAME VALUE --user bob", same, true),
  "flag with =": way("kebab", "tool login --NAME=VALUE --user bob", shell),
  argv: way("kebab", "Command '['tool', '--NAME', VALUE, '-v']' failed", python),
  "Go struct": way("pascal", "{User:bob NAME:VALUE Port:5432}", same, true),
  "Python dict": way("snake", "{'user': 'bob', 'NAME': VALUE}", python),
  "Rust debug": way("snake", "Config { NAME: Some(VALUE), port: 1 }", json),
  constant: way("camel", "const NAME = VALUE;", json),
  "form part": way("snake", 'Content-Disposition: form-data; name="NAME"\n\nVALUE\n--b--', same, true),
};

/** Each is given the number of its line. */
export const PREFIXES: Readonly<Record<string, (line: number) => string>> = {
  none: () => "",
  timestamp: (line) => `2027-01-02 11:34:0${line} INFO `,
  compose: () => "web-1  | ",
  CRI: (line) => `2027-01-02T10:00:0${line}.123456789Z stdout F `,
  BuildKit: (line) => `#8 0.41${line} `,
  arrow: (line) => `    ${line + 9}→`.slice(-7),
  "cat -n": (line) => `    1${line}\t`,
  diff: () => "+",
  grep: (line) => `conf/app.cfg:1${line}:`,
};

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const ALPHANUMERIC = `${LOWER}${LOWER.toUpperCase()}0123456789`;
const PRINTABLE = String.fromCharCode(...Array.from({ length: 94 }, (_, index) => 0x21 + index));
const WORDS = `plum otter marble falcon river tiger orange canyon maple heron gravel tulip copper winter dragon monkey
  sunshine shadow pepper summer hunter castle silver garden purple wizard thunder coffee rocket banana mildred violet
  welcome master letmein freedom princess football charlie harbor`.split(/\s+/);

/** A number from 0 up to the bound. */
export type Random = (bound: number) => number;

export function seeded(seed: number): Random {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

const draw = (random: Random, alphabet: string, length: number): string =>
  Array.from({ length }, () => alphabet[random(alphabet.length)]).join("");
const words = (random: Random, count: number): string[] =>
  Array.from({ length: count }, () => WORDS[random(WORDS.length)]);

export const VALUES: Readonly<Record<"generated" | "chosen", Record<string, (random: Random) => string>>> = {
  generated: {
    "letters and digits": (random) => draw(random, ALPHANUMERIC, 16 + random(25)),
    "lower case and digits": (random) => draw(random, `${LOWER}0123456789`, 20 + random(13)),
    hex: (random) => draw(random, "0123456789abcdef", 32 + 8 * random(5)),
    UUID: (random) => [8, 4, 4, 4, 12].map((length) => draw(random, "0123456789abcdef", length)).join("-"),
    base64: (random) => `${draw(random, `${ALPHANUMERIC}+/`, 43)}=`,
    base64url: (random) => draw(random, `${ALPHANUMERIC}-_`, 22 + random(22)),
    "with some symbols": (random) => draw(random, `${ALPHANUMERIC}!@#$%^&*`, 16 + random(9)),
    "with any symbol": (random) => draw(random, PRINTABLE, 16 + random(9)),
  },
  chosen: {
    word: (random) =>
      words(random, 2)
        .join("")
        .slice(0, 6 + random(8)),
    "capitalized word": (random) => capital(words(random, 1)[0]).padEnd(5, "s"),
    "word and digits": (random) =>
      `${capital(words(random, 1)[0])}${10 + random(2020)}${["", "!", "#", "$"][random(4)]}`,
    "joined words": (random) => words(random, 3).join("-_."[random(3)]),
    "capitalized words": (random) => words(random, 3).map(capital).join(""),
    passphrase: (random) => words(random, 3 + random(3)).join(" "),
    PIN: (random) => draw(random, "0123456789", 5 + random(4)),
  },
};

export interface Sample {
  readonly text: string;
  /** As it stands in the text. */
  readonly value: string;
  readonly group: keyof typeof VALUES;
  /** Its place on each axis. */
  readonly axes: Readonly<Record<"name" | "writing" | "value" | "prefix", string>>;
}

/** Every combination, with one value drawn for each. */
export function* samples(random: Random): Generator<Sample> {
  for (const group of ["generated", "chosen"] as const)
    for (const name of group === "chosen" ? NAMES.chosen : [...NAMES.chosen, ...NAMES.generated])
      for (const [writing, { style, text, encode, oneWord }] of Object.entries(WRITINGS))
        for (const [kind, make] of Object.entries(VALUES[group]))
          for (const [prefix, prefixOf] of Object.entries(PREFIXES)) {
            const plain = make(random);
            if (oneWord && plain.includes(" ")) continue;
            const value = encode(plain);
            const filled = text.replace(/NAME|VALUE/g, (slot) =>
              slot === "NAME" ? STYLES[style](name.split(" ")) : value,
            );
            const lines = filled.split("\n").map((line, index) => `${prefixOf(index)}${line}\n`);
            yield { text: lines.join(""), value, group, axes: { name, writing, value: kind, prefix } };
          }
}

const LEAKED_CHARACTERS = 5;

/** Whether any 5 characters of the value are in the output more often than the text around the value explains. */
export function leaks({ text, value }: Sample, output: string): boolean {
  const around = text.replace(value, "\0");
  const shown = output.replace(/\[REDACTED:[\w-]+\]/g, "\0");
  for (let at = 0; at + LEAKED_CHARACTERS <= value.length; at++) {
    const piece = value.slice(at, at + LEAKED_CHARACTERS);
    if (shown.includes(piece) && shown.split(piece).length > around.split(piece).length) return true;
  }
  return false;
}

// A pattern that ends in base64's characters and line breaks finds a wrapped token. It also runs on into the line after
// any token, which does no harm in a report, but here would join two lines and take the second one's first word:
//
//   [a-zA-Z0-9+/\r\n]{40,}     ZXlK…Qw↵INFO ready
//
// So past the length that the pattern demands, a match goes on to the next line only if that opens as base64 does.
// What this can leave of a token is a short last line that reads as a word.

/** A last class with its repeat, and after it only padding and the ends of groups. */
const TAIL = /(?<!\\)\[(?!\^)((?:\\.|[^\][\\])*)\](?:\{(\d+),\}|(\+)|\*)((?:=\{0,\d\}|=\*|=\?|\))*)$/s;
const BASE64 = "[A-Za-z0-9+/]";
const OPENS_AS_BASE64 = [
  "[A-Za-z0-9+]{16}",
  // Changes between capitals, small letters and digits that no word has, in camel case or any other.
  `${BASE64}*(?:[a-z][A-Z][a-z]?[A-Z0-9+/]|[A-Z]{2}[a-z][A-Z0-9]|[A-Z][0-9]+[A-Za-z]|[a-z][0-9]+[A-Z])`,
  // Base64 for URLs has dashes, and so have dates and names.
  `[A-Za-z0-9_-]*[a-z][A-Z][A-Z0-9][A-Za-z0-9_-]*[A-Z][a-z]`,
].join("|");
/** Unlike `pid=12` or `msg="ok"`. */
const PADDED_LINE = String.raw`${BASE64}+==|${BASE64}*[A-Z0-9]${BASE64}*=\B`;
const LINE_BREAK = String.raw`[\r\n]+`;

/** The pattern as it is, unless it is of that kind. */
export function endingWithToken(pattern: string): string {
  const tail = TAIL.exec(pattern);
  if (!tail) return pattern;
  const [, members, count, plus, rest] = tail;
  const inLine = members.replace(/\\./gs, (each) => (each === "\\r" || each === "\\n" ? "" : each));
  const hasBothCases =
    /\\w/.test(members) || (/a-z/.test(members) && (/A-Z/.test(members) || pattern.startsWith("(?i)")));
  if (inLine === members || !hasBothCases || !/0-9|\\[dw]/.test(members) || /\\s| /.test(members)) return pattern;
  const demanded = `[${members}]{${count ?? (plus ? 1 : 0)}}`;
  const lines = `(?:${LINE_BREAK}(?-i:${OPENS_AS_BASE64})[${inLine}]*)*(?:${LINE_BREAK}(?-i:${PADDED_LINE}))?`;
  return `${pattern.slice(0, tail.index)}${demanded}[${inLine}]*${lines}${rest}`;
}

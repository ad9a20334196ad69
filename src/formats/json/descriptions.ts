// An object under a sensitive key may only describe a secret: it is a schema, a reference to where the secret is kept,
// or a package that happens to be called `cookie`. It counts as one if all its keys are keywords of one such kind.
import { Kind } from "./tokens.js";
import { type Document, valuesIn, wordAt } from "./values.js";

interface Description {
  /** It has one of these keys at least. */
  readonly needs: RegExp;
  readonly keywords: RegExp;
}

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})$`);

const DESCRIPTIONS: readonly Description[] = [
  // JSON Schema, and OpenAPI's security schemes and flows.
  {
    needs: oneOf(String.raw`type \$ref (?:any|one|all)Of description tokenUrl`),
    keywords: oneOf(String.raw`type [$]\w+ x-.* (?:any|one|all)Of not title description format pattern items properties
      (?:additional|pattern)Properties required (?:min|max)(?:imum|Length|Items|Properties) uniqueItems nullable deprecated
      exclusiveM(?:in|ax)imum multipleOf prefixItems propertyNames propertyOrdering
      (?:read|write)Only content(?:Encoding|MediaType) default const enum examples? externalDocs
      name in scheme bearerFormat flows scopes (?:authorization|token|refresh|openIdConnect)Url`),
  },
  // Kubernetes and CloudFormation.
  {
    needs: oneOf(String.raw`secretName name \w*Ref valueFrom Fn::\w+`),
    keywords: oneOf(String.raw`secretName name namespace key optional items defaultMode \w*Ref valueFrom Fn::\w+`),
  },
  // An entry of a lock file.
  {
    needs: oneOf("resolved integrity"),
    keywords: oneOf(
      "version resolved integrity license engines funding dev optional peer requires \\w*[dD]ependencies",
    ),
  },
];
const TYPES = /^(?:string|number|integer|boolean|object|array|null|apiKey|http|oauth2|openIdConnect|mutualTLS)$/i;
/** The keywords whose values are instances of what is described. */
export const LITERAL_KEYWORDS = oneOf("default const enum examples? x-(?:default|examples?)");

export function isDescription(document: Document, object: number): boolean {
  const { tokens } = document;
  if (tokens.kind(object) !== Kind.Object) return false;
  let kinds = DESCRIPTIONS;
  const keys = new Set<string>();
  for (const value of valuesIn(document, object)) {
    const key = wordAt(document, value - 1);
    kinds = kinds.filter(({ keywords }) => keywords.test(key));
    if (kinds.length === 0 || (key === "type" && tokens.isScalar(value) && !TYPES.test(wordAt(document, value))))
      return false;
    keys.add(key);
  }
  return kinds.some(({ needs }) => [...keys].some((key) => needs.test(key)));
}

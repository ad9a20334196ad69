// Tells program text from data, where an unquoted value might be either.

import { anyOf, ending } from "../validator.js";
import { lastLineOf } from "./assignment.js";
import { isWordy, wordsOf } from "./words.js";

const PREFIX_OPERATORS = /^[!&*+(<[{@.-]+/;
const MEMBER_ACCESS = /[?!]?\.#?|->|::/;
/** A name or a chain of members, and then a call, an index, a type argument or an operator. */
const APPLIED_NAME = /^([A-Za-z_$#](?:[\w$#]|[?!]?\.|->|::)*)(?:!?[(<[{]|\|\||\?\?|[-+]\d$|\+\+$)/;
const OPERAND = /^(?:[([{]+(?:[^\w\s]*$|["'])|\/[\^([\\]|\\[a-z].{0,3}$)/;
const STRAY_SYMBOL = /[#%^~@]|\w[!$][A-Za-z]/;
/** `t0`, `_a2`, `token1`: what a compiler or a hurried programmer calls a variable. */
const NUMBERED_VARIABLE = /^(?:_\w+?|[a-z]|\w*(?:[Tt]oken|[Kk]ey|arg|param|tmp|val(?:ue)?|\$))\d{1,2}$/;
const TYPE_OR_KEYWORD = new Set(
  `string str text char varchar bytes buffer number int integer bool boolean any unknown object void never function
  async await new typeof this self yield lambda not secretstr securestring optional list dict map array`.split(/\s+/),
);
/** What the names of variables that hold a secret are made of, and the objects that have them as members. */
const VARIABLE_WORDS = new Set(
  `password passwd passphrase pass pwd pw token tok secret key apikey cookie credential credentials cred creds auth
  value val data result res response input arg args param params hash hashed options opts config cfg settings env
  self this req request props var string str type field schema`.split(/\s+/),
);
const endsInCode = ending(
  anyOf(/\b(?:const|let|var|val|local|final|return|if|while|def)[ \t]+/, /(?:[$@]|->)/, /[a-z)\]]\?? \? /),
);

export function isTypeOrKeyword(value: string): boolean {
  return TYPE_OR_KEYWORD.has(value.replace(/\W+$/, "").toLowerCase());
}

function isName(name: string): boolean {
  return /^[\w$]+$/.test(name) && (isWordy(name) || NUMBERED_VARIABLE.test(name));
}

/** As `isName`, where the syntax around it already says that it is one, so that a digit or two prove nothing. */
function isNumberedName(name: string): boolean {
  return isName(name) || (/^\D*(?:\d{1,2}\D+)?\d{0,2}$/.test(name) && isName(name.replace(/\d+/g, "")));
}

/** `lexer.next(`, `args[0`, `Option<String`. A password with a bracket in it does not open with a name. */
export function isExpression(value: string): boolean {
  const operand = value.replace(PREFIX_OPERATORS, "");
  const callee = APPLIED_NAME.exec(operand)?.[1];
  if (callee === undefined) return OPERAND.test(value);
  if (STRAY_SYMBOL.test(operand.slice(callee.length))) return false;
  const names = callee.split(MEMBER_ACCESS).filter((name) => name !== "");
  return callee.length > 3 ? names.every(isNumberedName) : names.every(isName) && !/\d\D+\d/.test(operand);
}

/** Could be a variable, a member or a type. */
export function isVariable(value: string): boolean {
  const names = value
    .replace(PREFIX_OPERATORS, "")
    .replace(/[?!*:]$/, "")
    .split(MEMBER_ACCESS);
  return names.every(names.length > 2 || value.includes("?.") ? isNumberedName : isName);
}

/** Is named as a variable that holds a secret would be: `pw`, `userToken`, `settings.db`. */
export function isSecretsVariable(value: string): boolean {
  return isVariable(value) && (value.length < 4 || wordsOf(value).some((word) => VARIABLE_WORDS.has(word)));
}

/** Whether the line before a name, or the name's own owner, marks the assignment as a statement. */
export function isStatement(before: string, name: string): boolean {
  return /^(?:self|this|cls|_\w*|[a-z])\./.test(name) || endsInCode(before) !== null;
}

/** Whether the line leaves a bracket open, or is the rest of one that did. */
export function isInArguments(before: string): boolean {
  const line = lastLineOf(before);
  return line.lastIndexOf("(") > line.lastIndexOf(")") || /^[ \t]+$/.test(line) || line.endsWith(", ");
}

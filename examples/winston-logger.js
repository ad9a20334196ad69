// A winston logger whose every line is sanitized in process. Needs no daemon.
import { createSanitizer } from "scrubd";
import winston from "winston";

const { combine, errors, json } = winston.format;
const sanitizer = await createSanitizer();

// JSON leaves out an error's message and stack. `errors` adds them for a logged error, and this for one in a field.
const keepErrors = (_key, value) => {
  if (!(value instanceof Error)) return typeof value === "bigint" ? String(value) : value;
  return { ...value, message: value.message, stack: value.stack, cause: value.cause };
};

// The last format sees the finished line, which is what transports write.
const LINE = Symbol.for("message");
const sanitize = winston.format((info) => {
  info[LINE] = sanitizer.sanitize(info[LINE], { format: "jsonl" });
  return info;
});

const logger = winston.createLogger({
  format: combine(errors({ stack: true }), json({ replacer: keepErrors }), sanitize()),
  transports: [new winston.transports.Console()],
});

const token = `ghp_${"Zx9".repeat(12)}`;
logger.info("signing in", { user: "deploy", password: "correct horse", attempts: 3 });
logger.child({ headers: { authorization: `token ${token}` } }).error(new Error(`push refused for ${token}`));
logger.warn("retrying", { error: new Error(`push refused for ${token}`) });

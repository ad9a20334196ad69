import { sanitizeRequest } from "../wire/codecs.js";
import { WIRE_FORMATS } from "../wire/messages.js";
import type { Job } from "./job.js";
import { frameOf } from "./methods/reply.js";

const SAMPLE = Buffer.from('{"message":"\\u001b[1mwarming up\\u001b[0m","password":"not a real one"}');

/** A call that takes a thread through the engine. Other profiles share that code, and take memory only once used. */
export function warmUpJob(): Job {
  const request = { text: SAMPLE, options: { format: WIRE_FORMATS.json } };
  return { method: "Sanitize", encoding: "identity", frames: [frameOf(sanitizeRequest, request)] };
}

// Answers a job. The gRPC thread and the workers run this same code.
import { ScrubdError } from "../errors.js";
import type { Policy } from "../policy/policy.js";
import { messageOf } from "../wire/frame.js";
import type { Answer, DaemonLimits, Failure, Job, Outcome, StreamJob } from "./job.js";
import { answerBatch } from "./methods/batch.js";
import { answerStream } from "./methods/stream.js";
import { answerProfiles, answerPrompt, answerSanitize } from "./methods/unary.js";

export function messageTooLarge({ maxMessageBytes }: DaemonLimits): ScrubdError {
  const message = `the message is over ${maxMessageBytes} bytes (--max-message-bytes); send it in pieces on a stream`;
  return new ScrubdError("RESOURCE_EXHAUSTED", message);
}

/** Keeps only the call sites of an unexpected error, since its message may quote input. */
export function failureOf(error: unknown): Failure {
  if (error instanceof ScrubdError) return { code: error.code, message: error.message };
  const stack = error instanceof Error ? error.name + (error.stack ?? "").slice(String(error).length) : typeof error;
  return { code: "INTERNAL", message: "internal error; see the daemon's log", stack };
}

function answer(job: Job, policy: Policy, limits: DaemonLimits): Answer {
  const messages = job.frames.map((frame) => {
    const message = messageOf(frame, job.encoding, limits.maxMessageBytes);
    if (message === undefined) throw messageTooLarge(limits);
    return message;
  });
  switch (job.method) {
    case "Sanitize":
      return answerSanitize(messages[0], policy, limits);
    case "SanitizeBatch":
      return answerBatch(messages[0], policy, limits);
    case "SanitizeStream":
      return answerStream(messages, job.stream as StreamJob, policy, limits);
    case "BuildPrompt":
      return answerPrompt(messages[0], policy, limits);
    case "ListProfiles":
      return answerProfiles(messages[0], policy);
  }
}

export function runJob(job: Job, policy: Policy, limits: DaemonLimits): Outcome {
  try {
    return answer(job, policy, limits);
  } catch (error) {
    return failureOf(error);
  }
}

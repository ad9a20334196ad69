// How a command ends: its exit status, and what it says on standard error.
import { getSystemErrorMap } from "node:util";
import { type ErrorCode, ScrubdError } from "../errors.js";

/** --check or --fail-on-match found something. As with diff, 1 is an answer and 2 is trouble. */
export const EXIT_FOUND = 1;
export const EXIT_ERROR = 2;

// `exec` returns its command's status, so its own failures take the numbers that env and timeout use.
export const EXIT_EXEC_FAILED = 125;
export const EXIT_CANNOT_RUN = 126;
export const EXIT_NOT_FOUND = 127;
export const EXIT_SIGNAL_BASE = 128;

/** By name, because the bundled command and the modules that it loads on demand each have the class. */
export function isScrubdError(error: unknown): error is ScrubdError {
  return error instanceof Error && error.name === "ScrubdError";
}

/** Text from a file, or a file's name, must neither break a line nor drive the terminal. */
export function printable(text: string, standIn = "?"): string {
  return text.replace(/\p{Cc}/gu, standIn);
}

/** One line on standard error. Any other kind of error is a fault in scrubd, and keeps its stack. */
export function complain(problem: unknown): void {
  console.error("scrubd:", isScrubdError(problem) ? problem.message : problem);
}

/** A failed system call in the system's own words ("no such file or directory"), after what was being done. */
export function systemError(doing: string, error: unknown, code: ErrorCode = "INVALID_ARGUMENT"): ScrubdError {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return new ScrubdError(code, `${doing}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
}

/** Whether a write failed because its reader has left, as `head` does. */
export function isClosedPipe(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === "EPIPE" || code === "ECONNRESET";
}

/** For a pipeline that ends in standard output, and may have failed at any stage. */
export function outputError(error: unknown): unknown {
  return (error as NodeJS.ErrnoException).syscall === "write"
    ? systemError("cannot write the output", error, "UNAVAILABLE")
    : error;
}

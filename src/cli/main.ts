// The further threads of `filter` start here too, since the bundle loads several times faster than its modules.
import { isMainThread } from "node:worker_threads";
import { runProgram } from "./program.js";

if (isMainThread) runProgram();
else void import("./filter/worker.js").then(({ runWorker }) => runWorker());

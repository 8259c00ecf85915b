/** Runs the library off the page's thread. */

import { load } from "../bindings/index.js";
import type { Job } from "./engine.js";
import { evaluate } from "./evaluate.js";

addEventListener("message", ({ data }: MessageEvent<Job>) => {
  load(data.module)
    .then((tidewaiter) => postMessage(evaluate(tidewaiter, data.draft)))
    // After a trap the instance cannot be trusted. An error event makes the engine replace this worker.
    .catch(reportError);
});

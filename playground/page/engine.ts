/** Keeps a worker on the newest draft, and replaces one that crashes or takes too long. */

import type { Draft } from "./draft.js";
import type { Outcome } from "./evaluate.js";

export interface Job {
  module: WebAssembly.Module;
  draft: Draft;
}

const DEADLINE_SECONDS = 10;

/** How long an outdated draft may delay a newer one. */
const PATIENCE_MS = 400;

type Listener = (draft: Draft, outcome: Outcome) => void;

export class Engine {
  readonly #module: WebAssembly.Module;
  readonly #listener: Listener;
  #worker: Worker | undefined;
  #running: Draft | undefined;
  #waiting: Draft | undefined;
  #timer: number | undefined;

  constructor(module: WebAssembly.Module, listener: Listener) {
    this.#module = module;
    this.#listener = listener;
  }

  /** The listener gets the outcome of this draft, unless a newer one is submitted first. */
  submit(draft: Draft): void {
    if (!this.#running) return this.#run(draft);
    if (!this.#waiting) this.#abandonAfter(PATIENCE_MS, "Replaced by a newer draft.");
    this.#waiting = draft;
  }

  #run(draft: Draft): void {
    this.#running = draft;
    this.#worker ??= this.#start();
    this.#worker.postMessage({ module: this.#module, draft } satisfies Job);
    this.#abandonAfter(
      DEADLINE_SECONDS * 1000,
      `Stopped after ${DEADLINE_SECONDS} seconds. Try fewer objects, or look for a script that loops.`,
    );
  }

  #start(): Worker {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Outcome>) => this.#finish(data);
    worker.onerror = (event) => {
      event.preventDefault();
      const cause = event.message || "its script could not be loaded";
      this.#abandon(`The check crashed: ${cause}. The next edit starts it afresh.`);
    };
    return worker;
  }

  #abandonAfter(milliseconds: number, failure: string): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#abandon(failure), milliseconds);
  }

  #abandon(failure: string): void {
    if (this.#worker) {
      this.#worker.onmessage = this.#worker.onerror = null;
      this.#worker.terminate();
    }
    this.#worker = undefined;
    this.#finish({ failure });
  }

  #finish(outcome: Outcome): void {
    clearTimeout(this.#timer);
    const [finished, next] = [this.#running, this.#waiting];
    this.#running = this.#waiting = undefined;
    if (next) this.#run(next);
    else if (finished) this.#listener(finished, outcome);
  }
}

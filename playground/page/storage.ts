/** Web storage. If it is blocked or full, values stay in memory until the page is closed. */

export class Store {
  readonly #area: "localStorage" | "sessionStorage";
  readonly #values = new Map<string, string>();

  constructor(area: "localStorage" | "sessionStorage") {
    this.#area = area;
  }

  get(key: string): string | undefined {
    try {
      return this.#values.get(key) ?? window[this.#area].getItem(`tidewaiter/${key}`) ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** `undefined` removes the key. Returns whether the value will outlast a reload. */
  set(key: string, value: string | undefined): boolean {
    if (value === undefined) this.#values.delete(key);
    else this.#values.set(key, value);
    try {
      // Remove the old value first, so that it does not remain if the new one is too large.
      window[this.#area].removeItem(`tidewaiter/${key}`);
      if (value !== undefined) window[this.#area].setItem(`tidewaiter/${key}`, value);
      return true;
    } catch {
      return value === undefined;
    }
  }
}

/** The examples, and the visitor's edits to each. Edits last as long as the browser's tab. */

import { byId, element, fill } from "./dom.js";
import { blank, type Draft, type Example, isSame, parseDraft, writeDraft } from "./draft.js";
import { Store } from "./storage.js";

const own: Example = {
  id: "own",
  title: "Your own",
  summary: "See what the policy would do to your manifests.",
  hint: "Paste or drop them in. In the settings, Ctrl+Space lists the keys.",
  draft: blank,
};

export const SHARED = "shared";

/** The id of the tab for the link with this position. Each link has a tab, so that Back finds its edits. */
const sharedId = (position: number) => (position === 0 ? SHARED : `${SHARED}-${position + 1}`);

const linkKey = (position: number) => sharedId(position).replace(SHARED, "link");

const shared = (draft: Draft, position: number): Example => ({
  id: sharedId(position),
  title: position === 0 ? "Shared" : `Shared ${position + 1}`,
  summary: "This came from a link.",
  hint: "Share makes a new one with your changes.",
  draft,
});

export class Tabs {
  readonly #store = new Store("sessionStorage");
  #current = own;

  /** Keeps what a link holds, and returns the id of its tab. */
  receive(draft: Draft): string {
    const received = this.#received();
    const known = received.findIndex((other) => isSame(draft, other));
    if (known < 0) this.#store.set(linkKey(received.length), writeDraft(draft));
    return sharedId(known < 0 ? received.length : known);
  }

  /** Shows the tab with this id, or else the first, and returns its draft. */
  open(id: string): Draft {
    const all = [...EXAMPLES, own, ...this.#received().map(shared)];
    this.#current = all.find((example) => example.id === id) ?? all[0] ?? own;

    const nav = byId("examples");
    if (nav.children.length !== all.length) fill(nav, all.map(link));
    for (const anchor of nav.querySelectorAll("a")) {
      anchor.ariaCurrent = anchor.hash === `#${this.#current.id}` ? "page" : null;
    }
    byId("summary").textContent = this.#current.summary;
    byId("hint").textContent = this.#current.hint;
    return this.#stored(`edits/${this.#current.id}`) ?? this.original;
  }

  get id(): string {
    return this.#current.id;
  }

  /** The open tab's draft before any edit. */
  get original(): Draft {
    return this.#current.draft;
  }

  save(draft: Draft): void {
    const json = isSame(draft, this.original) ? undefined : writeDraft(draft);
    byId("unsaved").hidden = this.#store.set(`edits/${this.#current.id}`, json);
  }

  #received(position = 0): Draft[] {
    const draft = this.#stored(linkKey(position));
    return draft ? [draft, ...this.#received(position + 1)] : [];
  }

  #stored(key: string): Draft | undefined {
    const json = this.#store.get(key);
    try {
      return json ? parseDraft(json) : undefined;
    } catch {
      return undefined;
    }
  }
}

function link({ id, title }: Example): HTMLElement {
  return Object.assign(element("a", "", title), { href: `#${id}` });
}

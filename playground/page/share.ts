/** The Share button and its dialog. */

import { byId, messageOf } from "./dom.js";
import type { Draft } from "./draft.js";
import { toFragment } from "./link.js";

/** The longest URL that Chromium opens. */
const MAX_URL = 2 << 20;

export function setUpSharing(current: () => Draft, alert: (message: string) => void): void {
  const [dialog, link] = [byId<HTMLDialogElement>("share-dialog"), byId<HTMLInputElement>("link")];
  const status = byId("copied");

  byId("share").onclick = async () => {
    try {
      // Hidden fields are left out of the link.
      const draft = current();
      const old = draft.operation === "update" ? draft.old : "";
      link.value = new URL(await toFragment({ ...draft, old }), location.href).href;
      if (link.value.length > MAX_URL) throw new RangeError("it would be too long for a browser to open");
      status.textContent = "";
      alert("");
      dialog.showModal();
    } catch (error) {
      alert(`The link cannot be made: ${messageOf(error)}.`);
    }
  };
  byId("copy").onclick = async () => {
    try {
      await navigator.clipboard.writeText(link.value);
      status.textContent = "Copied.";
    } catch {
      link.select();
      status.textContent = "Copy the selected link.";
    }
  };
  byId("close").onclick = () => dialog.close();
  link.onfocus = () => link.select();
}

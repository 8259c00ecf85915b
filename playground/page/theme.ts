/** Light, dark, or the system's setting. The colours are in styles/colours.css. */

import { byId } from "./dom.js";
import { Store } from "./storage.js";

export function setUpTheme(): void {
  const [select, store] = [byId<HTMLSelectElement>("theme"), new Store("localStorage")];
  select.value = store.get("theme") ?? "auto";
  document.documentElement.dataset.theme = select.value;
  select.onchange = () => {
    store.set("theme", select.value);
    document.documentElement.dataset.theme = select.value;
  };
}

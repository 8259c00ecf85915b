/** Elements that all sections of the results use. */

import type { Problem } from "../../bindings/types.js";
import { type Child, element } from "../dom.js";

/** The most items of one list that are laid out, so that a long input cannot stall the page. */
export const MAX_SHOWN = 200;

/** Renders the first items of a list, and says how many it left out. */
export function some<Item>(items: Item[], make: (item: Item) => Child): Child[] {
  return [...items.slice(0, MAX_SHOWN).map((item) => make(item)), rest(items.length)];
}

function rest(total: number): Child {
  const count = (total - MAX_SHOWN).toLocaleString("en");
  return total > MAX_SHOWN && element("p", "rest", `And ${count} more, which the command lists.`);
}

/** A button that leads to a place in an editor. */
export function place(text: string, file: string, line: number, column: number | null = null): HTMLElement {
  // A long path wraps before a bracket rather than within a name.
  const pieces = text.split(/(?=\[)/, MAX_SHOWN).flatMap((piece) => [element("wbr"), piece]);
  const button = element("button", "place", ...pieces);
  Object.assign(button, { type: "button", title: `Go to line ${line} of ${file}` });
  Object.assign(button.dataset, { file, line, column: column ?? "" });
  return button;
}

export function notice(kind: "error" | "warning" | "note", ...content: Child[]): HTMLElement {
  return element("p", `notice ${kind}`, ...content);
}

export function problem({ file, line, column, message }: Problem): HTMLElement {
  const where = [file, line, column].filter((part) => part !== null).join(":");
  return notice("error", line !== null && place(where, file, line, column), " ", message);
}

export function table<Row>(
  headings: string[],
  rows: Row[],
  cells: (row: Row, at: number) => Child[],
): Child[] {
  const head = element("tr", "", ...headings.map((heading) => element("th", "", heading)));
  const body = rows
    .slice(0, MAX_SHOWN)
    .map((row, at) => element("tr", "", ...cells(row, at).map((cell) => element("td", "", cell))));
  const whole = element("table", "", element("thead", "", head), element("tbody", "", ...body));
  return [element("div", "table", whole), rest(rows.length)];
}

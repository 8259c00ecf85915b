/** The command that gives the same verdicts, once the editors are saved under their names. */

import { type Child, element } from "./dom.js";
import { type Draft, lines, timeOf } from "./draft.js";

export function command(draft: Draft): Child[] {
  const options: [name: string, value: string][] = [
    ["old", draft.operation === "update" ? "old.yaml" : ""],
    ["operation", draft.operation === "create" ? "" : draft.operation],
    ["namespace", draft.namespace.trim()],
    ["user", draft.user.trim()],
    ...lines(draft.groups).map((group): [string, string] => ["group", group]),
    ["now", timeOf(draft)],
  ];
  const given = options.filter(([, value]) => value).map(([name, value]) => `--${name}=${quote(value)}`);
  // Each option is an element of its own, so that a line cannot break after an option's dashes.
  return [
    "tidewaiter check -s settings.yaml ",
    ...given.flatMap((option) => [element("span", "", option), " "]),
    "manifests.yaml",
  ];
}

function quote(word: string): string {
  return /^[\w@+:./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

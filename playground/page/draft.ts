/** All that a visitor can edit, as it was typed. */

import { type HookOperation, hookOperations, type Operation, operations } from "../bindings/types.js";

export interface Draft {
  settings: string;
  manifests: string;
  old: string;
  operation: Operation;
  namespace: string;
  user: string;
  /** One on each line, since a name may hold commas. */
  groups: string;
  now: string;
  hookOperation: HookOperation;
  hosts: string;
}

/** A draft to start from. */
export interface Example {
  id: string;
  title: string;
  summary: string;
  hint: string;
  draft: Draft;
}

/** The parts of a draft that have an editor. Each is judged as the file `<name>.yaml`. */
export const texts = ["settings", "manifests", "old"] as const;

export const blank: Draft = {
  settings: "",
  manifests: "",
  old: "",
  operation: "create",
  namespace: "",
  user: "",
  groups: "",
  now: "",
  hookOperation: "install",
  hosts: "",
};

const keys = Object.keys(blank) as (keyof Draft)[];

/** The JSON text for a link or for storage. */
export function writeDraft(draft: Draft): string {
  return JSON.stringify({ version: 2, ...draft });
}

/** Reads a draft from a link or from storage, and throws if the value is not a draft. */
export function parseDraft(json: string): Draft {
  const parsed = JSON.parse(json);
  if (parsed?.constructor !== Object) throw new TypeError("expected an object");
  const draft = Object.fromEntries(keys.map((key) => [key, parsed[key] ?? blank[key]]));
  const isSound =
    keys.every((key) => typeof draft[key] === "string") &&
    operations.includes(draft.operation) &&
    hookOperations.includes(draft.hookOperation);
  if (!isSound) throw new TypeError("a field has an unknown value");
  // A draft with no version has commas between its groups.
  if (parsed.version === undefined) draft.groups = lines(draft.groups.replaceAll(",", "\n")).join("\n");
  return draft as unknown as Draft;
}

export function isSame(one: Draft, other: Draft): boolean {
  return keys.every((key) => one[key] === other[key]);
}

/** The time that a draft sets. Empty for the present. */
export function timeOf({ now }: Draft): string {
  return now.trim().replace(/^now$/i, "");
}

/** The lines of a field that are not blank. */
export function lines(field: string): string[] {
  return field
    .split("\n")
    .map((item) => item.trim())
    .filter(Boolean);
}

export function scales(operation: HookOperation): boolean {
  return operation.startsWith("scale-");
}

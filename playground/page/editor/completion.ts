/** Suggests the keys and values of the settings from their JSON Schema. */

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  insertCompletionText,
} from "@codemirror/autocomplete";
import type { Extension, Text } from "@codemirror/state";

import type { Schema } from "../../bindings/api.js";
import { wordAt } from "./word.js";

/** Indentation, in which the dashes of list items count as spaces, and the key after it. */
const KEY = /^((?: |- )*)(\w+):(?: |$)/;

export function settingsCompletion(schema: Schema): Extension {
  const source = ({ state, pos, explicit }: CompletionContext) => {
    const line = state.doc.lineAt(pos);
    const word = wordAt(line.text, pos - line.from);
    if (!word) return null;
    const [start, end] = [line.from + word.from, line.from + word.from + word.text.length];
    // While a word is typed, nothing after the cursor may be replaced.
    if (!explicit && !(word.text && pos === end)) return null;

    const path = [...ancestors(state.doc, line.number, word.depth), ...(word.key ? [word.key] : [])];
    // In a policy resource, the settings are under spec.settings.
    const shapes = shapesAt(schema, path[0] === "spec" && path[1] === "settings" ? path.slice(2) : path);
    const isItem = word.role === "new" && line.text.slice(0, word.depth).endsWith("- ");
    const choices = word.role === "value" || isItem ? shapes.flatMap(values) : [];
    // A value that is complete needs no list, and Enter must start a new line.
    if (!explicit && choices.some(({ label }) => label.toLowerCase() === word.text.toLowerCase()))
      return null;

    const inserting =
      (suffix: string) =>
      (option: Completion): Completion => ({
        ...option,
        apply: (view, { label }, _, to) =>
          view.dispatch(insertCompletionText(view.state, label + suffix, start, end + to - pos)),
      });
    const names = word.role === "value" ? [] : shapes.flatMap((shape) => keys(schema, shape));
    const options = [
      ...names.map(inserting(word.role === "new" ? ": " : "")),
      ...choices.map(inserting(state.sliceDoc(end, end + 1) === "#" ? " " : "")),
    ].filter(({ label }, at, all) => all.findIndex((other) => other.label === label) === at);
    const from = Math.min(start, pos);
    // A word that is there already may be misspelt, so all options are listed, the most similar first.
    if (!explicit || !word.text) return { from, options };
    const similarity = ({ label }: Completion) =>
      pairs(label).filter((pair) => pairs(word.text).includes(pair)).length;
    return { from, options: options.toSorted((a, b) => similarity(b) - similarity(a)), filter: false };
  };
  return autocompletion({ override: [source], icons: false });
}

/** Each two letters that follow each other. */
function pairs(word: string): string[] {
  return [...word].map((_, at) => word.slice(at, at + 2));
}

/** The keys that enclose a line. They are found by indentation, which also works in invalid YAML. */
function ancestors(text: Text, line: number, depth: number): string[] {
  const path = [];
  for (let above = line - 1; above > 0 && depth > 0; above--) {
    const [, indentation, key] = KEY.exec(text.line(above).text) ?? [];
    if (key && indentation !== undefined && indentation.length < depth) {
      path.unshift(key);
      depth = indentation.length;
    }
  }
  return path;
}

function shapesAt(root: Schema, path: string[]): Schema[] {
  return path.reduce(
    (shapes, key) => shapes.flatMap((shape) => alternatives(root, shape.properties?.[key])),
    [root],
  );
}

/** A schema and the schemas in its `$ref`, `anyOf`, `oneOf` and `items`. */
function alternatives(root: Schema, schema: Schema | undefined): Schema[] {
  if (!schema) return [];
  const referred = root.$defs?.[schema.$ref?.split("/").pop() ?? ""];
  const inner = [referred, schema.items, ...(schema.anyOf ?? []), ...(schema.oneOf ?? [])];
  return [schema, ...inner.flatMap((shape) => alternatives(root, shape))];
}

function keys(root: Schema, shape: Schema): Completion[] {
  return Object.entries(shape.properties ?? {}).map(([label, schema]) => ({
    label,
    info: alternatives(root, schema).find(({ description }) => description)?.description,
  }));
}

function values(shape: Schema): Completion[] {
  const booleans = shape.type?.includes("boolean") ? [true, false] : [];
  const all = [shape.const, ...(shape.enum ?? []), ...booleans].filter((value) => value != null);
  return all.map((value) => ({ label: String(value), info: shape.description }));
}

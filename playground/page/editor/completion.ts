/** Suggests the keys and values of the settings from their JSON Schema. */

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  insertCompletionText,
} from "@codemirror/autocomplete";
import type { Extension, Text } from "@codemirror/state";

import type { Schema } from "../../bindings/api.js";

/** Indentation, in which the dashes of list items count as spaces, and the key after it. */
const KEY = /^((?: |- )*)(\w+):(?: |$)/;

export function settingsCompletion(schema: Schema): Extension {
  const source = ({ state, pos, explicit }: CompletionContext) => {
    const line = state.doc.lineAt(pos);
    const typed = /^((?: |- )*)(?:(\w+): +(?:\[[\w, ]*?)?)?(\w*)$/.exec(line.text.slice(0, pos - line.from));
    const [, indentation = "", key, word = ""] = typed ?? [];
    if (!typed || !(word || explicit)) return null;

    const path = [...ancestors(state.doc, line.number, indentation.length), ...(key ? [key] : [])];
    // In a policy resource, the settings are under spec.settings.
    const shapes = shapesAt(schema, path[0] === "spec" && path[1] === "settings" ? path.slice(2) : path);
    const options = key ? shapes.flatMap(values) : shapes.flatMap((shape) => keys(schema, shape));
    // A value that is complete needs no list, and Enter must start a new line.
    if (key && !explicit && options.some(({ label }) => label === word)) return null;

    const [from, rest] = [pos - word.length, line.text.slice(pos - line.from)];
    const [tail = ""] = /^\w*/.exec(rest) ?? [];
    const suffix = key || rest.startsWith(":", tail.length) ? "" : ": ";
    for (const option of options) {
      option.apply = (view, { label }, from, to) =>
        view.dispatch(insertCompletionText(view.state, label + suffix, from, to + tail.length));
    }
    // A word that is there already may be misspelt, so all options are listed, the most similar first.
    if (!explicit || !(tail || rest.startsWith(":"))) return { from, options };
    const similarity = ({ label }: Completion) =>
      pairs(label).filter((pair) => pairs(word + tail).includes(pair)).length;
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

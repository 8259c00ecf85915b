/** Wraps long lines under their own indentation. Otherwise the rest looks like another YAML level. */

import type { Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** The deepest indentation of a wrapped line, so that a narrow editor keeps room for the text. */
const MAX_COLUMNS = 20;

function hangingIndents({ state, viewport }: EditorView) {
  const indents = [];
  for (let at = viewport.from; at <= viewport.to;) {
    const line = state.doc.lineAt(at);
    const columns = Math.min(line.text.search(/[^ -]|$/) + 2, MAX_COLUMNS);
    indents.push(Decoration.line({ attributes: { style: `--hang: ${columns}ch` } }).range(line.from));
    at = line.to + 1;
  }
  return Decoration.set(indents);
}

export const wrapping: Extension = [EditorView.lineWrapping, EditorView.decorations.of(hangingIndents)];

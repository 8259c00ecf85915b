/** A YAML editor. Tab is left to the browser, so that the keyboard is never trapped in it. */

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { byId } from "../dom.js";
import { acceptFiles, type Dropping } from "./dropping.js";
import { wrapping } from "./wrapping.js";

/** A message about a place in the text. Lines and columns count from 1. */
export interface Mark {
  severity: "error" | "warning";
  message: string;
  line: number;
  column: number | null;
}

interface Options {
  label: string;
  /** Shown while the editor is empty. */
  hint: string;
  extensions: Extension;
  dropping: Dropping;
  onEdit: () => void;
}

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--key)" },
  { tag: [tags.string, tags.special(tags.string)], color: "var(--string)" },
  { tag: [tags.labelName, tags.typeName, tags.keyword], color: "var(--warning)" },
  { tag: [tags.comment, tags.meta, tags.punctuation], color: "var(--faint)" },
]);

/** On a phone a bar covers the bottom of the page. The browser's own scrolling knows that, and the editor's does not. */
function showCursor(view: EditorView): void {
  if (byId("dock").offsetHeight === 0) return;
  view.dom.scrollIntoView({ block: "nearest" });
  // By the next frame, the editor has scrolled to the line and drawn it.
  requestAnimationFrame(() => view.dom.querySelector(".cm-activeLine")?.scrollIntoView({ block: "nearest" }));
}

export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;

  constructor(parent: Element, { label, hint, extensions, dropping, onEdit }: Options) {
    this.#extensions = [
      lintGutter(),
      lineNumbers(),
      history(),
      highlightActiveLine(),
      highlightSpecialChars(),
      placeholder(hint),
      yaml(),
      syntaxHighlighting(colours),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      wrapping,
      EditorView.updateListener.of(({ view, transactions }) => {
        if (transactions.some(({ scrollIntoView }) => scrollIntoView)) showCursor(view);
      }),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit()),
      extensions,
    ];
    this.#view = new EditorView({ parent });
    acceptFiles(this.#view, dropping);
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts over with this text. */
  open(text: string): void {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  /** Replaces the text in a step that can be undone. */
  replace(text: string): void {
    if (text === this.text) return;
    const changes = { from: 0, to: this.#view.state.doc.length, insert: text };
    this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  mark(marks: Mark[]): void {
    const diagnostics = marks.map(({ severity, message, line, column }) => ({
      severity,
      message,
      ...this.#range(line, column),
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  /** Moves the focus and the cursor to a place. */
  reveal(line: number, column: number | null): void {
    const anchor = this.#range(line, column).from;
    this.#view.focus();
    this.#view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    showCursor(this.#view);
  }

  /** From the column, or else the end of the indentation, to the end of the line. */
  #range(number: number, column: number | null): { from: number; to: number } {
    const { doc } = this.#view.state;
    const { from, to, text } = doc.line(Math.max(1, Math.min(number, doc.lines)));
    const before = column === null ? /^\s*/.exec(text)?.[0] : [...text].slice(0, column - 1).join("");
    return { from: from + (before?.length ?? 0), to };
  }
}

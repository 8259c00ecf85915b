/** Files that are dropped on an editor become documents of their own. */

import { isolateHistory } from "@codemirror/commands";
import type { EditorView } from "@codemirror/view";

/** Whether the files come after the editor's text, or in its place. */
export type Dropping = "append" | "replace";

export function acceptFiles(view: EditorView, dropping: Dropping): void {
  view.dom.addEventListener("dragover", (event) => event.preventDefault());
  const drop = async (event: DragEvent) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    const texts = await Promise.all(files.map(read));
    const { doc } = view.state;
    const from = dropping === "append" && doc.toString().trim() ? doc.length : 0;
    const insert = texts.map((text, at) => (from > 0 || at > 0 ? separator(text) : "") + text).join("");
    view.dispatch({
      changes: { from, to: doc.length, insert },
      selection: { anchor: from },
      scrollIntoView: true,
      annotations: isolateHistory.of("full"),
    });
  };
  view.dom.addEventListener("drop", drop, { capture: true });
}

/** A directive such as `%YAML 1.1` may only follow the end of a document. */
function separator(next: string): string {
  return /^[^#\s]/m.exec(next)?.[0] === "%" ? "\n...\n" : "\n---\n";
}

/** Unlike `File.text`, a FileReader also knows UTF-16 by its byte order mark. A folder cannot be read. */
function read(file: File): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () =>
      resolve(String(reader.result ?? `# ${JSON.stringify(file.name)} cannot be read`));
    reader.readAsText(file);
  });
}

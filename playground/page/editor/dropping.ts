/** Files that are dropped on an editor become documents of their own, after its text. */

import { EditorView } from "@codemirror/view";

export const dropping = EditorView.domEventHandlers({
  drop({ dataTransfer }, view) {
    const files = [...(dataTransfer?.files ?? [])];
    if (files.length === 0) return false;
    void Promise.all(files.map(read)).then((texts) => {
      const { doc } = view.state;
      const documents = doc.toString().trim() ? ["", ...texts] : texts;
      const changes = { from: doc.length, insert: documents.join("\n---\n") };
      view.dispatch({
        changes,
        selection: { anchor: doc.length },
        scrollIntoView: true,
        userEvent: "input.drop",
      });
    });
    return true;
  },
});

/** Unlike `File.text`, a FileReader also knows UTF-16 by its byte order mark. A folder cannot be read. */
function read(file: File): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () =>
      resolve(String(reader.result ?? `# ${JSON.stringify(file.name)} cannot be read`));
    reader.readAsText(file);
  });
}

/** The key or the value of a YAML line that the cursor is at. It works in invalid YAML too. */

export interface Word {
  /** The width of the line's indentation, in which the dashes of list items count as spaces. */
  depth: number;
  /** For a value after a key, that key. */
  key?: string;
  /** What a word at the start of its line is. `new` has no colon yet, so after a dash it may also be a value. */
  role: "key" | "new" | "value";
  text: string;
  /** The column at which it starts, from 0. */
  from: number;
}

const WORD = String.raw`"[^"]*"|'[^']*'|[\w.-]+`;
const LINE = new RegExp(String.raw`^((?: |- )*)(${WORD}|)( *:(?= |$))?(.*?)((?<=^| )#.*)?$`);

/** The word at `column`, or the next one if only spaces lie between. It is empty where a new word fits. */
export function wordAt(line: string, column: number): Word | undefined {
  const [, indentation = "", first = "", colon = "", rest = ""] = LINE.exec(line) ?? [];
  const [depth, afterKey] = [indentation.length, indentation.length + first.length + colon.length];
  if (colon ? column < afterKey : column <= afterKey && !rest.trim()) {
    return { depth, role: colon ? "key" : "new", text: first, from: depth };
  }
  if (!colon || column === afterKey || column > afterKey + rest.length) return undefined;

  const value = { depth, key: first, role: "value" } as const;
  for (const { 0: text, index } of rest.matchAll(new RegExp(WORD, "g"))) {
    const from = afterKey + index;
    const isNext = column <= from + text.length && /^[ []*$/.test(line.slice(column, Math.max(column, from)));
    if (isNext) return /^ +(\[[^{}[\]]*)?$/.test(rest.slice(0, index)) ? { ...value, text, from } : undefined;
  }
  const [before, after] = [line.slice(afterKey, column), rest.slice(column - afterKey)];
  const fits = /^ +(\[([^{}[\]]*,)? *)?$/.test(before) && /^ *(\]|$)/.test(after);
  return fits ? { ...value, text: "", from: column } : undefined;
}

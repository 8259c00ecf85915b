/** A card for each object: its verdict, its findings and its diff. */

import type { Finding, Report } from "../../bindings/types.js";
import { type Child, element } from "../dom.js";
import { MAX_SHOWN, place, some } from "./parts.js";

/** In the order of the file. If not all fit, those that need attention come first. */
export function reports(all: Report[]): Child[] {
  const rank = ({ status, findings }: Report) =>
    [status === "denied", status === "changed", findings.length > 0, true].indexOf(true);
  return some(all.length > MAX_SHOWN ? all.toSorted((a, b) => rank(a) - rank(b)) : all, card);
}

export function badge(status: Report["status"]): HTMLElement {
  return element("span", `badge ${status}`, status);
}

function card(report: Report): HTMLElement {
  const { file, line, kind, namespace, name, operation, status, code, findings, diff } = report;
  const title = element(
    "h3",
    "",
    element("span", "kind", operation === "create" ? kind : `${operation} ${kind}`),
    " ",
    element("span", "name", namespace ? `${namespace}/${name}` : name),
  );
  const codeText = code !== null && element("span", "code", String(code));
  return element(
    "article",
    `report ${status}`,
    element("header", "", badge(status), title, codeText, place(`line ${line}`, file, line)),
    ...some(findings, (found) => finding(file, found)),
    diff && difference(diff),
  );
}

function finding(file: string, { severity, rule, field, message, line, script }: Finding): HTMLElement {
  const source = element(
    "p",
    "source",
    element("span", "severity", severity),
    element("span", "rule", rule),
    script
      ? place(`${script.file}:${script.line}`, script.file, script.line)
      : place(field || `line ${line}`, file, line),
  );
  return element("div", `finding ${severity}`, element("p", "message", message), source);
}

function difference(diff: string): HTMLElement {
  const row = (line: string) =>
    element(
      line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : line.startsWith("@") ? "i" : "span",
      "",
      line,
    );
  // Hunk headings only separate hunks, so the first is left out.
  return element("pre", "diff", element("code", "", ...some(diff.trimEnd().split("\n").slice(1), row)));
}

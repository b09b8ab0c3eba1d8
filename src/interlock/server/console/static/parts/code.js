// YAML with colours, and the difference between two texts.

import { diffLines } from "../lib/diff.js";
import { h } from "../lib/dom.js";

const TOKEN = /((?<=^|\s)#.*)|([\w-]+(?=:(?:\s|$)))|((?<!\w)'[^']*'|(?<!\w)"(?:[^"\\]|\\.)*")|(\{\{.*?\}\})/g;
const KINDS = ["comment", "key", "text", "slot"];
const LONGEST_COLORED = 1000;
const CONTEXT = 3;

export function colored(line) {
  if (line.length > LONGEST_COLORED) return [line];
  const pieces = [];
  let end = 0;
  for (const found of line.matchAll(TOKEN)) {
    const kind = KINDS[found.slice(1).findIndex(Boolean)];
    const slots = found[0].split(/(\{\{.*?\}\})/).map((piece, at) => (at % 2 ? h("span.slot", piece) : piece));
    pieces.push(line.slice(end, found.index), h("span", { class: kind }, kind === "text" ? slots : found[0]));
    end = found.index + found[0].length;
  }
  return [...pieces, line.slice(end)];
}

export function sourceView(source) {
  return h("div.source.lines", source.replace(/\n$/, "").split("\n").map((line) => h("div.line", colored(line))));
}

export function diffView(before, after) {
  const lines = diffLines(before, after);
  const isShown = lines.map((_, at) => lines.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).some(([sign]) => sign !== " "));
  if (!isShown.includes(true)) return h("p.muted", "The text is the same.");
  return h("div.source", lines.map(([sign, line], at) => (isShown[at] ? signedLine(sign, line) : isShown[at - 1] !== false && h("div.gap", "⋯"))));
}

export function patchView(patch) {
  return h("div.source", patch.split("\n").map((line) => (/^[-+ ]/.test(line) ? signedLine(line[0], line.slice(1)) : h("div.gap", line))));
}

function signedLine(sign, line) {
  return h({ "+": "ins", "-": "del", " ": "div" }[sign], { class: "signed", "data-sign": sign }, line);
}

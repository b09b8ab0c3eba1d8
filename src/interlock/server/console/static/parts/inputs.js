// A form for a workflow's declared inputs.

import { path, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ask, field, input, parseJson, select, textarea } from "./forms.js";

const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value));

export function inputFields(declared) {
  return Object.entries(declared).map(([name, wanted]) => {
    const required = wanted.required && wanted.default === null;
    const help = [wanted.description, wanted.type !== "string" && wanted.type, !required && "optional"].filter(Boolean).join(" · ");
    const attributes = { required, "data-key": `input-${name}`, value: wanted.default === null ? null : shown(wanted.default) };
    return field(name, controlFor(`input.${name}`, wanted, attributes), help);
  });
}

function controlFor(name, { type, choices }, attributes) {
  const options = type === "boolean" && !choices.length ? [true, false] : choices;
  if (options.length) return select(name, [["", ""], ...options.map((each) => [shown(each), shown(each)])], attributes);
  if (type === "list" || type === "object") return textarea(name, { ...attributes, placeholder: type === "list" ? "[]" : "{}" });
  return input(name, type === "string" ? attributes : { ...attributes, type: "number", step: type === "integer" ? 1 : "any" });
}

// A long id would lose digits as a JavaScript number. The server reads it from text exactly.
const number = (text) => (Math.abs(text) > Number.MAX_SAFE_INTEGER ? text : Number(text));

export function inputsFrom(declared, values) {
  const given = Object.entries(declared).map(([name, { type }]) => [name, type, values[`input.${name}`]]).filter(([, , text]) => text);
  const read = (name, type, text) => (type === "string" ? text : ["integer", "number"].includes(type) ? number(text) : parseJson(text, name));
  return Object.fromEntries(given.map(([name, type, text]) => [name, read(name, type, text)]));
}

export function askToRun(workflow, onStarted = (run) => (location.hash = path`#/runs/${run.id}`)) {
  const fields = inputFields(workflow.inputs);
  const start = async (values) => onStarted(await post(path`workflows/${workflow.id}/runs`, { inputs: inputsFrom(workflow.inputs, values) }));
  const caution = workflow.trigger !== "manual" && h("p.muted", "A run by hand skips the trigger's filter, and its effects are real.");
  ask(`Run ${workflow.name}`, [fields.length ? fields : h("p", "It takes no inputs."), caution], "Run", start);
}

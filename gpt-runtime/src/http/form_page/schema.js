// Reads the form, and finds a visitor's words for its parts.

let form;

// Looks through references and one-branch unions, keeping the outermost description.
function resolve(schema) {
  const { description } = schema;
  while (schema.$ref || schema.anyOf?.length === 1) {
    const steps = schema.$ref && decodeURIComponent(schema.$ref).split("/").slice(1);
    const below = (parent, step) => parent[step.replaceAll("~1", "/").replaceAll("~0", "~")];
    schema = steps ? steps.reduce(below, form) : schema.anyOf[0];
  }
  return description ? { ...schema, description } : schema;
}

// The JSON text of the only value that a schema allows, if it is so.
function fixed(schema) {
  if (schema.type === "null") return "null";
  if (schema.enum?.length === 1) return JSON.stringify(schema.enum[0]);
}

const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value));

const firstSentence = (text = "") => text.trim().split(/[.!?](?:\s|$)|\n/)[0];

// Whether `heading` leaves nothing of `text` unsaid.
const saysAll = (heading, text = "") => [heading, `${heading}.`].includes(text.trim());

// Writes `first_name` or `firstName` as "First name".
function caption(name) {
  const spaced = name.replaceAll("_", " ").replace(/(?<=\p{Ll})\p{Lu}(?=\p{Ll})/gu, (it) => ` ${it.toLowerCase()}`);
  return spaced.trim().replace(/^./u, (it) => it.toUpperCase()) || name;
}

// The choices of a union, as one menu: a union or an enum within it adds each of its own.
function branchesOf(schema) {
  if (schema.anyOf) return schema.anyOf.map(resolve).flatMap(branchesOf);
  return schema.enum?.map((value) => ({ ...schema, enum: [value] })) ?? [schema];
}

const KINDS = {
  array: "List",
  boolean: "Yes or no",
  integer: "Whole number",
  null: "None",
  number: "Number",
  object: "Named values",
  string: "Text",
};

function branchName(branch) {
  const members = Object.entries(branch.properties ?? {});
  const tag = members.map(([, member]) => resolve(member)).find((it) => it.enum?.length === 1);
  const names = (tag ?? branch).enum?.map(plain) ?? members.map(([name]) => name);
  return caption(names.join(", ")) || (branch.prefixItems ? "Several values" : KINDS[branch.type]) || "Empty";
}

// A recursive type is described at its first level only, so the deeper ones borrow from that.
const descriptions = new Map();

function describe(branch) {
  if (!branch.properties) return branch.description;
  const key = JSON.stringify([branchName(branch), Object.keys(branch.properties)]);
  if (branch.description) descriptions.set(key, branch.description);
  return descriptions.get(key);
}

// A description is written for people and a name for programs, so descriptions win if all fit in a menu.
function branchLabels(branches) {
  const labels = branches.map((it) => (it.type === "null" ? KINDS.null : firstSentence(describe(it))));
  const doFit = labels.every((it) => it && it.length <= 40) && new Set(labels).size === labels.length;
  return doFit ? labels : branches.map(branchName);
}

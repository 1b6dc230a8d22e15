// An editor for each kind of schema. Text from the address only ever goes into text nodes.
//
// An editor fills in a field and returns its reader. A reader takes the list of problems so far,
// adds its own, and returns the value: a list is an array, an object is an `Entries`, and anything
// else is already JSON text, so that no digit of a large integer is lost.

let form;
let lastId = 0;

// For each input that is typed in: the name of its field, and whether a text would be valid there.
const typed = new WeakMap();

class Entries extends Array {}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function button(className, text, onclick) {
  const element = make("button", { type: "button", id: `button-${++lastId}`, className }, text);
  element.onclick = () => {
    // Unlike a disabled button, this one keeps the focus.
    if (element.ariaDisabled === "true") return;
    onclick();
    element.dispatchEvent(new Event("input", { bubbles: true }));
  };
  return element;
}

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

class Field {
  constructor(name, schema) {
    this.name = name;
    this.id = `field-${++lastId}`;
    this.label = make("label", { className: "name", htmlFor: this.id }, name);
    this.head = make("div", { className: "head" }, this.label);
    this.hint = make("p", { className: "hint", id: `${this.id}-hint` }, schema.description ?? "");
    this.problem = make("p", { className: "problem", id: `${this.id}-problem` });
    this.element = make("div", { className: "field" }, this.head, this.hint, this.problem);
  }

  add(...elements) {
    this.problem.before(...elements);
  }

  // Makes `element` the one that the label, the hint and the problem speak of.
  control(element) {
    element.id = this.id;
    element.setAttribute("aria-describedby", `${this.hint.id} ${this.problem.id}`);
    return element;
  }

  group(className) {
    const element = make("div", { className, role: "group", ariaLabel: this.name });
    this.add(element);
    return element;
  }

  limit(text) {
    this.counter ??= this.head.appendChild(make("span", { className: "limit" }));
    this.counter.textContent = text;
  }

  // A problem shows once its control has been typed in, or a post has been tried.
  judge(problems, control, problem) {
    if (problem) problems.push(control);
    this.isShown ||= problems.isFinal || Boolean(control.value);
    this.problem.textContent = (this.isShown && problem) || "";
    control.ariaInvalid = this.problem.textContent ? "true" : null;
  }
}

function field(name, schema) {
  schema = resolve(schema);
  const made = new Field(name, schema);
  made.read = edit(made, schema);
  return made;
}

function edit(into, schema) {
  const only = fixed(schema);
  if (only) {
    into.head.append(make("code", {}, only));
    return () => only;
  }
  if (schema.anyOf) return editUnion(into, schema);
  if (schema.enum) return editChoice(into, schema);
  if (schema.prefixItems) return editTuple(into, schema);
  if (schema.type === "object") {
    return (schema.additionalProperties ? editMap : editObject)(into, schema);
  }
  const editors = { array: editList, boolean: editBoolean, string: editString };
  return (editors[schema.type] ?? editNumber)(into, schema);
}

function editBoolean(into) {
  const box = into.control(make("input", { type: "checkbox" }));
  into.label.after(box);
  return () => String(box.checked);
}

function select(into, labels) {
  const options = labels.map((label) => make("option", {}, label));
  const element = into.control(make("select", {}, ...options));
  into.label.after(element);
  return element;
}

const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value));

function editChoice(into, schema) {
  const choice = select(into, schema.enum.map(plain));
  return () => JSON.stringify(schema.enum[choice.selectedIndex]);
}

const EXAMPLES = {
  date: "2026-01-31",
  "date-time": "2026-01-31T09:30:00Z",
  email: "name@example.org",
  ipv4: "192.0.2.1",
  ipv6: "2001:db8::1",
  uri: "https://example.org/",
  uuid: "123e4567-e89b-42d3-a456-426614174000",
};

function editString(into, { minLength = 0, maxLength, pattern, format }) {
  const isProse = maxLength > 100 && !pattern && !format;
  const input = isProse ? make("textarea", { rows: 2 }) : make("input", { type: "text" });
  Object.assign(input, { dir: "auto", placeholder: EXAMPLES[format] ?? "" });
  into.add(into.control(input));
  let expression;
  try {
    expression = new RegExp(pattern ?? "", "u");
  } catch {
    // A pattern that this browser cannot read is left to the address.
  }
  // The form counts code points, and `maxlength` would count UTF-16 units.
  const problemOf = (text, length = [...text].length) =>
    (length < minLength && (length ? `Write at least ${minLength} characters.` : "Fill this in.")) ||
    (length > maxLength && `Write at most ${maxLength} characters.`) ||
    (expression?.test(text) === false && `This must ${format ? `be a valid ${format}` : `match ${pattern}`}.`);
  // A single line would drop a line break.
  typed.set(input, { name: into.name, fits: (text) => !problemOf(text) && (isProse || !text.includes("\n")) });
  return (problems) => {
    into.limit(`${[...input.value].length} / ${maxLength}`);
    into.judge(problems, input, problemOf(input.value));
    return JSON.stringify(input.value.toWellFormed());
  };
}

function editNumber(into, schema) {
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below, multipleOf } = schema;
  const isWhole = schema.type === "integer";
  const low = minimum === undefined ? `over ${above}` : minimum;
  const range = `${low} to ${maximum === undefined ? `under ${below}` : maximum}`;
  const input = into.control(make("input", { type: "text", autocomplete: "off" }));
  into.add(input);
  into.limit(range);
  const parse = (written) => {
    const text = written.trim().replace(/^\+/, "").replace(/^(-?)0+(?=\d)/, "$1").replace(/^(-?)\./, "$10.");
    const isNumber = (isWhole ? /^-?\d+$/ : /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i).test(text);
    const value = isWhole && isNumber ? BigInt(text) : Number(text);
    const problem =
      (!isNumber && (isWhole ? "Write a whole number." : "Write a number, such as 1.5.")) ||
      ((value < minimum || value > maximum || value <= above || value >= below) && `The range is ${range}.`) ||
      (isWhole && Number.isInteger(multipleOf) && value % BigInt(multipleOf) && `Write a multiple of ${multipleOf}.`);
    return { problem, json: isNumber ? text : "null" };
  };
  typed.set(input, { name: into.name, fits: (text) => !parse(text).problem });
  return (problems) => {
    const { problem, json } = parse(input.value);
    into.judge(problems, input, problem);
    return json;
  };
}

const refers = (part) => part instanceof Object && ("$ref" in part || Object.values(part).some(refers));

function branchName(branch) {
  const members = Object.entries(branch.properties ?? {});
  const tag = members.map(([, member]) => resolve(member)).find((it) => it.enum?.length === 1);
  const values = (tag ?? branch).enum?.slice(0, 4).map(plain);
  const kinds = { array: "list", boolean: "yes or no", null: "none", string: "text" };
  return (values ?? members.map(([name]) => name)).join(", ") || (kinds[branch.type] ?? branch.type);
}

// Copies what was typed into the empty inputs that it fits: those of the same name first.
function carry(from, to) {
  const inputs = (root) =>
    [...root.querySelectorAll("input, textarea")].filter((it) => typed.has(it) && !root.contains(it.closest("[hidden]")));
  const targets = inputs(to);
  let sources = inputs(from).filter(({ value }) => value && !targets.some((it) => it.value === value));
  for (const byName of [true, false]) {
    sources = sources.filter((source) => {
      const suits = ({ name, fits }) => fits(source.value) && (!byName || name === typed.get(source).name);
      const target = targets.find((it) => !it.value && suits(typed.get(it)));
      if (target) target.value = source.value;
      return !target;
    });
  }
}

function editUnion(into, schema) {
  const flatten = (it) => (it.anyOf ? it.anyOf.map(resolve).flatMap(flatten) : [it]);
  const branches = flatten(schema);
  const choice = select(into, branches.map(branchName));
  // Start with a branch that does not nest, or a tree would open to its full depth.
  const starts = [(it) => it.type === "null", (it) => !refers(it), () => true];
  choice.selectedIndex = starts.map((test) => branches.findIndex(test)).find((index) => index >= 0);
  // A branch is built when first chosen, and keeps what was typed while another is.
  const built = [];
  const show = () => {
    const index = choice.selectedIndex;
    if (!built[index]) {
      const branch = branches[index];
      const made = (built[index] = field(`${into.name} value`, branch));
      made.head.hidden = Boolean(fixed(branch) || branch.properties);
      into.add(made.element);
    }
    const before = built.find((made, at) => made && at !== index && !made.element.hidden);
    built[index].element.hidden = false;
    if (before) carry(before.element, built[index].element);
    built.forEach((made, at) => (made.element.hidden = at !== index));
  };
  choice.oninput = show;
  show();
  return (problems) => built[choice.selectedIndex].read(problems);
}

function editObject(into, { properties = {}, required = [] }) {
  const group = into.group("stack nested");
  const readers = Object.entries(properties).map(([name, schema]) => {
    const only = fixed(resolve(schema));
    if (!required.includes(name)) return [name, editOptional(group, name, schema)];
    if (only) return [name, () => only];
    const member = field(name, schema);
    group.append(member.element);
    return [name, member.read];
  });
  return (problems) => {
    const members = readers.map(([name, read]) => [JSON.stringify(name), read(problems)]);
    return Entries.from(members.filter(([, value]) => value !== undefined));
  };
}

function editOptional(group, name, schema) {
  const box = make("input", { type: "checkbox", id: `option-${++lastId}` });
  const toggle = make("label", { className: "head" }, box, `Include ${name}`);
  group.append(toggle);
  let member;
  box.oninput = () => {
    member ??= field(name, schema);
    toggle.after(member.element);
    member.element.hidden = !box.checked;
  };
  return (problems) => (box.checked ? member.read(problems) : undefined);
}

function editTuple(into, { prefixItems }) {
  const items = prefixItems.map((schema, index) => field(`${into.name} ${index + 1}`, schema));
  into.group("stack nested").append(...items.map((item) => item.element));
  return (problems) => items.map((item) => item.read(problems));
}

// Rows that can be added and removed, between `min` and `max` of them. No two may have one `identity`.
function editRows(into, min, max, makeRow, identity) {
  const group = into.group("stack nested");
  const rows = [];
  const append = () => {
    const row = makeRow();
    row.remove = button("remove", "Remove", () => {
      rows.splice(rows.indexOf(row), 1);
      add.focus({ preventScroll: true });
      queueMicrotask(() => row.element.remove());
    });
    row.label.parentNode.append(row.remove);
    rows.push(row);
    add.before(row.element);
    return row;
  };
  const add = button("add", `Add to ${into.name}`, () => {
    append().element.querySelector("input, select, textarea, button").focus();
  });
  group.append(add);
  while (rows.length < min) append();
  return (problems) => {
    add.ariaDisabled = String(rows.length >= max);
    into.limit(`${rows.length} / ${max}`);
    const values = rows.map((row, index) => {
      row.label.textContent = `item ${index + 1}`;
      row.remove.textContent = `Remove item ${index + 1}`;
      row.remove.ariaLabel = `Remove item ${index + 1} of ${into.name}`;
      row.remove.hidden = rows.length <= min;
      return row.read(problems);
    });
    const repeats = identity && new Set(values.map(identity)).size < values.length;
    into.judge(problems, add, repeats && "No two of these may be the same.");
    return values;
  };
}

function editList(into, { items, minItems = 0, maxItems, uniqueItems }) {
  return editRows(into, minItems, maxItems, () => field("item", items), uniqueItems && ((item) => print(item)));
}

function editMap(into, schema) {
  const { propertyNames: key, additionalProperties: value, minProperties = 0, maxProperties } = schema;
  const entry = () => {
    const row = new Field("item", {});
    const parts = [field("key", { type: "string", ...resolve(key) }), field("value", value)];
    row.add(...parts.map((part) => part.element));
    row.read = (problems) => parts.map((part) => part.read(problems));
    return row;
  };
  const read = editRows(into, minProperties, maxProperties, entry, ([name]) => name);
  return (problems) => Entries.from(read(problems));
}

function print(value, indent = "") {
  if (typeof value === "string") return value;
  const isObject = value instanceof Entries;
  const inner = `${indent}  `;
  const parts = Array.from(value, (part) => (isObject ? `${part[0]}: ${print(part[1], inner)}` : print(part, inner)));
  const [open, close] = isObject ? "{}" : "[]";
  if (!parts.length) return open + close;
  return `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${close}`;
}

// A field is a label, a hint and a problem around an editor. What the server sends only ever goes
// into text nodes.
//
// An editor takes a field, a schema and what an earlier `save` returned, if anything. It fills in
// the field, and returns two functions:
//
// - `read` adds to a list of problems, and returns the value. A list is an array, an object is an
//   `Entries`, and anything else is already JSON text, so that no digit of a large integer is lost.
// - `save` returns what is shown, valid or not, as plain data.

let lastId = 0;

class Entries extends Array {}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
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

  select(labels, selectedIndex) {
    const element = this.control(make("select", {}));
    for (const label of labels) element.add(new Option(label));
    this.label.after(element);
    return Object.assign(element, { selectedIndex });
  }

  group() {
    const element = make("div", { className: "stack nested", role: "group", ariaLabel: this.name });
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

function field(name, schema, saved) {
  schema = resolve(schema);
  const made = new Field(name, schema);
  return Object.assign(made, editorOf(schema)(made, schema, saved));
}

function editorOf(schema) {
  if (fixed(schema)) return editFixed;
  if (schema.anyOf) return editUnion;
  if (schema.enum) return editChoice;
  if (schema.prefixItems) return editTuple;
  if (schema.type === "object") return schema.additionalProperties ? editMap : editObject;
  return { array: editList, boolean: editBoolean, string: editString }[schema.type] ?? editNumber;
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

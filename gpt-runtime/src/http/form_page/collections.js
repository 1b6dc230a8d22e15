// The editors of values that hold others.

// Shows the fields one below the other, and reads and saves them as a list.
function editParts(parent, parts) {
  parent.append(...parts.map((part) => part.element ?? ""));
  return {
    read: (problems) => parts.map((part) => part.read(problems)),
    save: () => parts.map((part) => part.save()),
  };
}

function editTuple(into, { prefixItems }, saved) {
  const part = (schema, index) => field(`Part ${index + 1}`, schema, saved?.[index]);
  return editParts(into.group(), prefixItems.map(part));
}

function editObject(into, { properties = {}, required = [] }, saved) {
  const names = Object.keys(properties);
  const member = (name, index) => {
    if (!required.includes(name)) return optional(caption(name), properties[name], saved?.[index]);
    const made = field(caption(name), properties[name], saved?.[index]);
    // A value that cannot be changed, such as a variant's tag, is not shown.
    return fixed(resolve(properties[name])) ? { ...made, element: null } : made;
  };
  const { read, save } = editParts(into.group(), names.map(member));
  const readEntries = (problems) => {
    const entries = read(problems).map((value, index) => [JSON.stringify(names[index]), value]);
    return Entries.from(entries.filter(([, value]) => value !== undefined));
  };
  return { read: readEntries, save };
}

// A member that may be left out. It is built when first included, since it may hold its own type.
function optional(name, schema, saved) {
  const box = make("input", { type: "checkbox", checked: Boolean(saved) });
  const element = make("div", { className: "field" }, make("label", { className: "head" }, box, `Include “${name}”`));
  let member;
  box.oninput = () => {
    if (!member) element.append((member = field(name, schema, saved?.value)).element);
    member.element.hidden = !box.checked;
  };
  if (saved) box.oninput();
  return {
    element,
    read: (problems) => (box.checked ? member.read(problems) : undefined),
    save: () => (box.checked ? { value: member.save() } : null),
  };
}

// Rows that can be added and removed, between `min` and `max` of them. No two may have one `identity`.
function editRows(into, { min, max, makeRow, identity, repeated }, saved) {
  const group = into.group();
  const rows = [];
  const button = (className, text, act) => {
    const element = make("button", { type: "button", className }, text);
    element.onclick = () => {
      // Unlike a disabled button, this one keeps the focus.
      if (element.ariaDisabled === "true") return;
      act();
      group.dispatchEvent(new Event("input", { bubbles: true }));
    };
    return element;
  };
  const append = (state) => {
    const row = makeRow(state);
    row.remove = button("remove", "Remove", () => {
      rows.splice(rows.indexOf(row), 1);
      add.focus({ preventScroll: true });
      row.element.remove();
    });
    row.head.append(row.remove);
    rows.push(row);
    add.before(row.element);
    return row;
  };
  const add = button("add", `Add to “${into.name}”`, () => {
    append().element.querySelector("input, select, textarea, .add")?.focus();
  });
  group.append(add);
  for (const state of saved ?? Array(min)) append(state);
  const read = (problems) => {
    add.ariaDisabled = String(rows.length >= max);
    into.limit(`${rows.length} / ${max}`);
    const values = rows.map((row, index) => {
      row.label.textContent = `Item ${index + 1}`;
      row.remove.textContent = `Remove item ${index + 1}`;
      row.remove.ariaLabel = `Remove item ${index + 1} of ${into.name}`;
      row.remove.hidden = rows.length <= min;
      return row.read(problems);
    });
    const repeats = identity && new Set(values.map(identity)).size < values.length;
    into.judge(problems, add, repeats && repeated);
    return values;
  };
  return { read, save: () => rows.map((row) => row.save()) };
}

function editList(into, { items, minItems: min = 0, maxItems: max, uniqueItems }, saved) {
  const makeRow = (state) => field("Item", items, state);
  const identity = uniqueItems && ((item) => print(item));
  return editRows(into, { min, max, makeRow, identity, repeated: "No two of these may be the same." }, saved);
}

function editMap(into, schema, saved) {
  const { propertyNames: key, additionalProperties: value, minProperties: min = 0, maxProperties: max } = schema;
  const makeRow = (state) => {
    const row = new Field("Item", {});
    const parts = [field("Name", { type: "string", ...resolve(key) }, state?.[0]), field("Value", value, state?.[1])];
    return Object.assign(row, editParts(row.group(), parts));
  };
  const rules = { min, max, makeRow, identity: ([name]) => name, repeated: "No two of these may have the same name." };
  const { read, save } = editRows(into, rules, saved);
  return { read: (problems) => Entries.from(read(problems)), save };
}

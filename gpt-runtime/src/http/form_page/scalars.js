// The editors of single values.

// For each input that is typed in: its field's name, its type, and whether a text is valid there.
const typed = new WeakMap();

function editFixed(into, schema) {
  into.head.append(make("code", {}, fixed(schema)));
  return { read: () => fixed(schema), save: () => null };
}

function editBoolean(into, _, saved) {
  const box = into.control(make("input", { type: "checkbox", checked: Boolean(saved) }));
  into.label.after(box);
  return { read: () => String(box.checked), save: () => box.checked };
}

function editChoice(into, schema, saved) {
  const choice = into.select(schema.enum.map(plain), saved ?? 0);
  return { read: () => JSON.stringify(schema.enum[choice.selectedIndex]), save: () => choice.selectedIndex };
}

// `parse` turns what was typed into its `json`, and its `problem` if it has one.
function editTyped(into, input, type, parse, saved) {
  input.value = saved ?? "";
  into.add(into.control(input));
  typed.set(input, { name: into.name, type, fits: (text) => !parse(text).problem });
  const read = (problems) => {
    const { problem, json } = parse(input.value);
    into.judge(problems, input, problem);
    return json;
  };
  return { read, save: () => input.value };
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

const BLANK = /^[\s\p{Cc}\p{Default_Ignorable_Code_Point}]*$/u;

function editString(into, { minLength = 0, maxLength, pattern, format }, saved) {
  const isProse = maxLength > 100 && !pattern && !format;
  const input = isProse ? make("textarea", { rows: 2 }) : make("input", { type: "text" });
  Object.assign(input, { dir: "auto", placeholder: EXAMPLES[format] ?? "" });
  let expression;
  try {
    expression = new RegExp(pattern ?? "", "u");
  } catch {
    // A pattern that this browser cannot read is left to the server.
  }
  const mismatch = EXAMPLES[format] ? `Write it like this: ${EXAMPLES[format]}` : `This must fit the pattern ${pattern}`;
  // The form counts code points, and `maxlength` would count UTF-16 units.
  const count = (text) => [...text].length;
  const parse = (text) => {
    const isAllowed = expression?.test(text) !== false;
    // Only a pattern can say that blanks are a value, as they are for a separator.
    const isMissing = pattern ? !text && (minLength > 0 || !isAllowed) : minLength > 0 && BLANK.test(text);
    const problem =
      (isMissing && "Fill this in.") ||
      (count(text) < minLength && `Write at least ${minLength} characters.`) ||
      (count(text) > maxLength && `Write at most ${maxLength} character${maxLength === 1 ? "" : "s"}.`) ||
      (!isAllowed && mismatch);
    return { problem, json: JSON.stringify(text.toWellFormed()) };
  };
  const { read, save } = editTyped(into, input, input.type, parse, saved);
  const readAndCount = (problems) => {
    into.limit(`${count(input.value)} / ${maxLength}`);
    return read(problems);
  };
  return { read: readAndCount, save };
}

// JSON is stricter than people are: it has no "+1", "007", ".5" or "5.", and only one minus sign.
function asJsonNumber(written) {
  const text = written.trim().replace(/^\+(?!-)/, "").replace(/^\u2212/, "-");
  return text.replace(/^(-?)0+(?=\d)/, "$1").replace(/^(-?)\.(?=\d)/, "$10.").replace(/^(-?\d+)\.$/, "$1");
}

function editNumber(into, schema, saved) {
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below, multipleOf } = schema;
  const isWhole = schema.type === "integer";
  const range = `${minimum ?? `over ${above}`} to ${maximum ?? `under ${below}`}`;
  // The limits of a machine's numbers mean nothing to a visitor who is not near them.
  if ([minimum ?? above, maximum ?? below].every((bound) => Math.abs(Number(bound)) < 2 ** 31 - 1)) into.limit(range);
  // A phone's pad of digits may have no minus sign, and a comma in place of the point.
  const inputMode = isWhole && (minimum ?? above) >= 0 ? "numeric" : "text";
  const parse = (written) => {
    const text = asJsonNumber(written);
    if (!text) return { problem: "Fill this in.", json: "null" };
    if (!(isWhole ? /^-?\d+$/ : /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i).test(text)) {
      return { problem: isWhole ? "Write a whole number, in digits alone." : "Write a number, such as 1.5.", json: "null" };
    }
    const value = isWhole ? BigInt(text) : Number(text);
    const problem =
      ((value < minimum || value > maximum || value <= above || value >= below) && `The range is ${range}.`) ||
      (isWhole && Number.isInteger(multipleOf) && value % BigInt(multipleOf) && `Write a multiple of ${multipleOf}.`);
    // Zero has one spelling, so that a set finds "-0" to be a repeat.
    return { problem, json: isWhole ? String(value) : text };
  };
  return editTyped(into, make("input", { type: "text", autocomplete: "off", inputMode }), "number", parse, saved);
}

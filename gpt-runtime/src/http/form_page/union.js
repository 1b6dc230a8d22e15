// The editor of a choice between shapes. What was typed follows the visitor from one to the next.

// For each input that was given a text: the input where that text was first typed.
const origins = new WeakMap();
const originOf = (input) => origins.get(input) ?? input;

// The inputs that show when this branch does, whether or not it is hidden now.
function inputsOf({ element }) {
  const shows = (it) => it === element || (!it.hidden && shows(it.parentNode));
  return [...element.querySelectorAll("input, textarea")].filter((it) => typed.has(it) && shows(it));
}

// Gives each text a place among `targets`, which it then leaves. It replaces an older copy of itself,
// or else the text of the same name. If it `mayMove`, it may also take an empty input where it is valid.
function carry(inputs, targets, mayMove) {
  const alike = (source, target, key) => typed.get(source)[key] === typed.get(target)[key];
  // A single line would drop a line break.
  const holds = ({ value }, target) => target.type === "textarea" || !value.includes("\n");
  const fits = (source, target) => typed.get(target).fits(source.value);
  const takes = (source, target) => alike(source, target, "type") || !source.value || fits(source, target);
  const rules = [
    (source, target) => originOf(source) === originOf(target) && takes(source, target),
    (source, target) => alike(source, target, "name") && takes(source, target),
    (source, target) => mayMove && source.value && !target.value && fits(source, target),
  ];
  // An emptied input is carried too, but it takes no place that words could have.
  for (const hasWords of [true, false]) {
    const sources = new Set(inputs.filter(({ value }) => Boolean(value) === hasWords));
    for (const suits of rules) {
      for (const source of sources) {
        const target = [...targets].find((it) => holds(source, it) && suits(source, it));
        if (!target) continue;
        target.value = source.value;
        origins.set(target, originOf(source));
        sources.delete(source);
        targets.delete(target);
      }
    }
  }
}

const refers = (part) => part instanceof Object && ("$ref" in part || Object.values(part).some(refers));

function editUnion(into, schema, saved) {
  const branches = branchesOf(schema);
  const labels = branchLabels(branches);
  // Start with a branch that does not nest, or a tree would open to its full depth.
  const starts = [(it) => it.type === "null", (it) => !refers(it), () => true];
  const start = saved?.index ?? starts.map((test) => branches.findIndex(test)).find((index) => index >= 0);
  const choice = into.select(labels, start);
  // A branch is built when first chosen, and keeps what it alone has room for while another is.
  const built = [];
  const build = (index, state) => {
    const branch = branches[index];
    const made = field(`${into.name} value`, branch, state);
    made.head.hidden = Boolean(fixed(branch) || branch.properties);
    made.hint.hidden = saysAll(labels[index], branch.description);
    into.add(made.element);
    return (built[index] = made);
  };
  // The branches that have been chosen, the latest first.
  let visited = [build(start, saved?.value)];
  choice.oninput = () => {
    const next = built[choice.selectedIndex] ?? build(choice.selectedIndex);
    const targets = new Set(inputsOf(next));
    // Words pass over a branch that had no room for them, such as "None".
    for (const earlier of visited) {
      if (earlier === next) break;
      carry(inputsOf(earlier), targets, earlier === visited[0]);
    }
    visited = [next, ...visited.filter((it) => it !== next)];
    for (const made of visited) made.element.hidden = made !== next;
  };
  return {
    read: (problems) => visited[0].read(problems),
    save: () => ({ index: choice.selectedIndex, value: visited[0].save() }),
  };
}

// Shows the prompt, the earlier messages and the form, and posts what the form holds.

const byId = (id) => document.getElementById(id);

function say(kind, text) {
  Object.assign(byId("status"), { className: kind, textContent: text });
  const onward = location.search && { good: "See the result", unknown: "Look now" }[kind];
  Object.assign(byId("onward"), { hidden: !onward, textContent: onward || "" });
  if (text) revealStatus();
}

const revealStatus = () => byId(byId("onward").hidden ? "status" : "onward").scrollIntoView({ block: "nearest" });

// Most messages are from visitors, and those need no label.
const SPEAKERS = { system: "Instructions", assistant: "Reply" };

// In "name: words", the words keep their own direction, whichever way the name is written.
function message({ role, content }) {
  const [, lead = "", words = "", rest] = plain(content).match(/^(?:([^\n]*?: )([^\n]*))?(.*)$/s);
  const speaker = SPEAKERS[role] ? [make("b", {}, SPEAKERS[role])] : [];
  return make("li", {}, ...speaker, make("span", {}, lead, make("bdi", {}, words), rest));
}

function showContext({ p, m, s }) {
  const title = firstSentence(s.description || p);
  if (title && title.length <= 80) document.title = byId("title").textContent = title;
  Object.assign(byId("prompt"), { textContent: p, hidden: saysAll(document.title, p) });
  byId("messages").replaceChildren(...m.map(message));
  byId("history").hidden = !m.length;
  byId("history").firstElementChild.textContent = `${m.length} earlier message${m.length === 1 ? "" : "s"}`;
  byId("messages").scrollTop = byId("messages").scrollHeight;
  return s;
}

// The page is still of use if this fails.
const renewContext = () => load().then(showContext).catch(() => {});

// Each string keeps its own direction.
function showJson(body) {
  const parts = body.split(/(?<=[\s[])"((?:[^"\\]|\\.)*)"/);
  const shown = parts.flatMap((part, index) => (index % 2 ? ['"', make("bdi", {}, part), '"'] : part));
  byId("preview").replaceChildren(...shown);
}

function start(schema) {
  form = schema;
  const draft = new Draft(`draft ${location.pathname} ${formTag}`);
  const { shown, isInDoubt } = draft.load();
  const root = field("Your answer", schema, shown);
  root.head.hidden = Boolean(resolve(schema).properties);
  root.hint.hidden = saysAll(document.title, schema.description);
  root.element.querySelector(":scope > .nested")?.classList.toggle("nested", !root.head.hidden);
  byId("fields").append(root.element);

  let body;
  const refresh = (isFinal) => {
    const problems = Object.assign([], { isFinal });
    showJson((body = print(root.read(problems))));
    return problems;
  };
  const submit = byId("post");
  let isPosting = false;
  byId("form").oninput = () => {
    draft.save(root.save(), isPosting);
    refresh(false);
    if (isPosting) return;
    say("", "");
    submit.ariaDisabled = "false";
  };
  byId("form").onsubmit = async (event) => {
    event.preventDefault();
    if (submit.ariaDisabled === "true") return;
    const [problem] = refresh(true);
    if (problem) {
      say("bad", "Not posted. See the marked fields.");
      return problem.focus();
    }
    const sent = body;
    submit.ariaDisabled = "true";
    isPosting = true;
    say("", "Posting…");
    // The visitor may leave before the answer comes.
    draft.save(root.save(), true);
    const reply = await post(sent);
    isPosting = false;
    const { kind, text } = outcome(reply);
    say(kind, text);
    byId("answer").textContent = kind === "good" ? `The answer was ${reply.text}` : "";
    // What was taken is not posted again until something in it is changed.
    const isDone = kind === "good" && sent === body;
    if (isDone) draft.forget();
    else draft.save(root.save(), kind === "unknown");
    submit.ariaDisabled = String(isDone);
    if (kind === "bad") return;
    // New messages move the result down.
    await renewContext();
    if (byId("status").className === kind) revealStatus();
  };
  refresh(false);
  byId("form").hidden = false;
  if (isInDoubt) say("unknown", `You have sent this once already. ${LOOK_FIRST}`);
}

document.title = byId("title").textContent = location.host + location.pathname;
// With a query, this page stands beside the site's own.
for (const link of [byId("back"), byId("onward")]) link.href = location.origin + location.pathname;
byId("back").hidden = !location.search;
addEventListener("pageshow", ({ persisted }) => persisted && renewContext());
load().then(showContext).then(start).catch((error) => {
  const textContent = `The form cannot be shown: ${error.message}. Reload to try again.`;
  Object.assign(byId("prompt"), { textContent, hidden: false });
});

// Arrives at the page's own address, shows its form, and posts what the preview shows.

const byId = (id) => document.getElementById(id);
const PATIENCE_SECONDS = 30;
const LOOK_FIRST = "The post may have been accepted, so look before you send it again.";
let formTag;

function say(className, text) {
  Object.assign(byId("status"), { className, textContent: text });
  byId("onward").hidden = !(className === "good" && location.search);
  if (text) byId(byId("onward").hidden ? "status" : "onward").scrollIntoView({ block: "nearest" });
}

const isTitle = (text) => [document.title, `${document.title}.`].includes(text);

async function exchange(request) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new Error(`no answer came in ${PATIENCE_SECONDS} seconds`)), PATIENCE_SECONDS * 1000);
  try {
    const reply = await fetch(location.href, { ...request, signal: timeout.signal });
    return { status: reply.status, headers: reply.headers, text: await reply.text() };
  } finally {
    clearTimeout(timer);
  }
}

// A bound past 2^53 would be shown rounded.
function keepDigits(key, value, { source = "" } = {}) {
  const isLongBound = /^(exclusiveM|m)(in|ax)imum$/.test(key) && /^-?\d{16,}$/.test(source);
  return isLongBound ? BigInt(source) : value;
}

async function arrive() {
  const reply = await exchange({ headers: { Accept: "application/json" }, cache: "no-store" });
  if (reply.status !== 200) throw new Error(`the address answered ${reply.status}`);
  formTag ??= reply.headers.get("GPT-Form");
  const { p, m, s } = JSON.parse(reply.text, keepDigits);
  const [title] = (s.description || p).trim().split(/[.!?](?:\s|$)|\n/);
  if (title && title.length <= 80) document.title = byId("title").textContent = title;
  Object.assign(byId("prompt"), { textContent: p, hidden: isTitle(p) });
  const item = ({ role, content }) => make("li", {}, make("b", {}, role), make("span", {}, plain(content)));
  byId("messages").replaceChildren(...m.map(item));
  byId("history").hidden = !m.length;
  byId("history").firstElementChild.textContent = `${m.length} earlier message${m.length === 1 ? "" : "s"}`;
  byId("messages").scrollTop = byId("messages").scrollHeight;
  return s;
}

// A reply's JSON as a phrase. Anything else, such as a proxy's HTML, is not for the reader.
function inWords(text, member) {
  const words = (value) =>
    value instanceof Object
      ? Object.entries(value)
          .map(([name, part]) => (Array.isArray(value) ? "" : `${name.replaceAll("_", " ")} `) + words(part))
          .join(", ")
      : String(value ?? "");
  try {
    const value = JSON.parse(text, (_, it, { source } = {}) => (typeof it === "number" && source) || it);
    const phrase = words(member ? value[member] : value).slice(0, 500);
    return phrase && ` The address says: ${phrase}`;
  } catch {
    return "";
  }
}

function explain({ status, headers, text }) {
  const seconds = Number(headers.get("Retry-After"));
  if (status === 204) return "Refused. The address gives no reason.";
  if (status === 412) return "The form has changed. Copy what you need from the preview, and reload.";
  if (status === 429) return `Not posted: too many requests. Wait ${seconds > 1 ? `${seconds} seconds` : "a moment"}, and post again.`;
  if (status === 401 || status === 403) return `Not posted: you may not post here as you are.${inWords(text, "detail")}`;
  if (status === 413) return "Not posted: it is too large. Shorten it, and post again.";
  if (status >= 400 && status < 500) return `Refused (${status}). Change it, and post again.${inWords(text, "detail")}`;
  return `The server had trouble (${status}). ${LOOK_FIRST}`;
}

// Tells whether it was accepted.
async function post(body) {
  const headers = { "Content-Type": "application/json", "GPT-Actor": "browser", ...(formTag && { "GPT-Form": formTag }) };
  const reply = await exchange({ method: "POST", headers, body, redirect: "error" }).catch(() => {});
  if (reply?.status !== 200) {
    say("bad", reply ? explain(reply) : `No answer came. ${LOOK_FIRST}`);
    return false;
  }
  // Chrome's Back button shows even a `no-store` page as it was, unless a cookie has changed since.
  if (location.search) document.cookie = `gpt-posted=${Date.now()}; max-age=1; samesite=strict`;
  const report = () => say("good", `Accepted.${inWords(reply.text)}`);
  report();
  // The act stands even if the messages cannot be refreshed. If they can, they move the result down.
  arrive().then(() => byId("status").className === "good" && report(), () => {});
  return true;
}

function start(schema) {
  form = schema;
  const root = field("body", schema);
  root.head.hidden = Boolean(resolve(schema).properties);
  root.hint.hidden = isTitle(schema.description);
  root.element.querySelector(":scope > .nested")?.classList.toggle("nested", !root.head.hidden);
  byId("fields").append(root.element);

  const refresh = (isFinal) => {
    const problems = Object.assign([], { isFinal });
    byId("preview").textContent = print(root.read(problems));
    return problems;
  };
  const submit = byId("post");
  const draft = new Draft(`${location.pathname} ${formTag}`);
  let isPosting = false;
  byId("form").oninput = ({ target }) => {
    draft.record(target);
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
      say("bad", "Not posted: see the marked fields.");
      return problem.focus();
    }
    const body = byId("preview").textContent;
    submit.ariaDisabled = "true";
    isPosting = true;
    say("", "Posting…");
    const isAccepted = await post(body);
    isPosting = false;
    // What was accepted is not posted again until something in it is changed.
    const isDone = isAccepted && body === byId("preview").textContent;
    if (isDone) draft.forget();
    submit.ariaDisabled = String(isDone);
  };
  refresh(false);
  draft.restore();
  byId("form").hidden = false;
}

document.title = byId("title").textContent = location.host + location.pathname;
// With a query, this page stands beside the address's own.
for (const link of [byId("back"), byId("onward")]) link.href = location.origin + location.pathname;
byId("back").hidden = !location.search;
arrive().then(start).catch((error) => {
  const textContent = `The form cannot be shown: ${error.message}. Reload to try again.`;
  Object.assign(byId("prompt"), { textContent, hidden: false });
});

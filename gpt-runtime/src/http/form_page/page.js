// Arrives at the page's own address, shows its form, and posts what the preview shows.

const byId = (id) => document.getElementById(id);
let formTag;

function say(className, text) {
  Object.assign(byId("status"), { className, textContent: text });
}

// A bound past 2^53 would be shown rounded.
function keepDigits(key, value, { source = "" } = {}) {
  const isLongBound = /^(exclusiveM|m)(in|ax)imum$/.test(key) && /^-?\d{16,}$/.test(source);
  return isLongBound ? BigInt(source) : value;
}

async function arrive() {
  const reply = await fetch(location.href, { headers: { Accept: "application/json" }, cache: "no-store" });
  if (reply.status !== 200) throw new Error(`the address answered ${reply.status}`);
  formTag ??= reply.headers.get("GPT-Form");
  const { p, m, s } = JSON.parse(await reply.text(), keepDigits);
  byId("prompt").textContent = p;
  const item = ({ role, content }) => make("li", {}, make("b", {}, role), make("bdi", {}, plain(content)));
  byId("messages").replaceChildren(...m.map(item));
  byId("history").hidden = !m.length;
  byId("history").firstElementChild.textContent = `${m.length} earlier message${m.length === 1 ? "" : "s"}`;
  byId("messages").scrollTop = byId("messages").scrollHeight;
  return s;
}

async function post(body) {
  const headers = { "Content-Type": "application/json", "GPT-Actor": "browser", ...(formTag && { "GPT-Form": formTag }) };
  const reply = await fetch(location.href, { method: "POST", headers, body, redirect: "error" });
  const text = (await reply.text()).slice(0, 2000);
  if (reply.status === 200) {
    say("good", `Accepted. ${text}`);
    // The act stands even if the messages cannot be refreshed.
    await arrive().catch(() => {});
  } else if (reply.status === 204) {
    say("bad", "Refused. The address gives no reason.");
  } else if (reply.status === 412) {
    say("bad", "The form has changed. Copy what you need from the preview, and reload.");
  } else {
    say("bad", `The address answered ${reply.status}. ${text}`);
  }
}

function start(schema) {
  form = schema;
  const root = field("body", schema);
  root.head.hidden = Boolean(resolve(schema).properties);
  root.element.querySelector(":scope > .nested")?.classList.toggle("nested", !root.head.hidden);
  byId("fields").append(root.element);

  const refresh = (isFinal) => {
    const problems = Object.assign([], { isFinal });
    byId("preview").textContent = print(root.read(problems));
    return problems;
  };
  const submit = byId("post");
  byId("form").oninput = () => refresh(false);
  byId("form").onsubmit = async (event) => {
    event.preventDefault();
    if (submit.ariaDisabled === "true") return;
    const [problem] = refresh(true);
    if (problem) {
      say("bad", "Not posted: see the marked fields.");
      return problem.focus();
    }
    submit.ariaDisabled = "true";
    say("", "Posting…");
    await post(byId("preview").textContent).catch(() => {
      say("bad", "No answer came. The post may have been accepted, so look before you send it again.");
    });
    submit.ariaDisabled = "false";
  };
  refresh(false);
  byId("form").hidden = false;
}

document.title = byId("title").textContent = location.host + location.pathname;
arrive().then(start).catch((error) => {
  byId("prompt").textContent = `The form cannot be shown: ${error.message}`;
});

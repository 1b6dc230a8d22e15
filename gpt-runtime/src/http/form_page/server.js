// Talks to the page's own URL, and puts its answers into a visitor's words.

const PATIENCE_SECONDS = 30;
const LOOK_FIRST = "It may have been posted, so look before you post it again.";
let formTag;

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

async function load() {
  const reply = await exchange({ headers: { Accept: "application/json" }, cache: "no-store" });
  if (reply.status !== 200) throw new Error(`the site answered with error ${reply.status}`);
  formTag ??= reply.headers.get("GPT-Form");
  return JSON.parse(reply.text, keepDigits);
}

// Returns nothing if no answer came.
function post(body) {
  // Chrome's Back button shows even a `no-store` page as it was, unless a cookie has changed since.
  // That is all that can renew a page with no script. It is set first, as the answer may be lost.
  if (location.search) document.cookie = `gpt-posted=${Date.now()}; max-age=1; samesite=strict`;
  const headers = { "Content-Type": "application/json", "GPT-Actor": "browser", ...(formTag && { "GPT-Form": formTag }) };
  return exchange({ method: "POST", headers, body, redirect: "error" }).catch(() => {});
}

// A reply's JSON on lines of its own. Anything else, such as a proxy's HTML, is not for the reader.
function inWords(text, member) {
  const words = (value, between) =>
    value instanceof Object
      ? Object.entries(value)
          .map(([name, part]) => (Array.isArray(value) ? "" : `${caption(name)}: `) + words(part, ", "))
          .join(between)
      : String(value ?? "");
  try {
    const value = JSON.parse(text, (_, it, { source } = {}) => (typeof it === "number" && source) || it);
    const lines = words(member ? value[member] : value, "\n").slice(0, 500);
    return lines && `\n${lines}`;
  } catch {
    return "";
  }
}

// Why a post was not taken, or nothing if it may have been.
function refusal({ status, headers, text }) {
  const seconds = Number(headers.get("Retry-After"));
  if (status === 204) return "The site did not take this, and gave no reason.";
  if (status === 412) return "The form has changed. Copy what you wrote, and reload the page.";
  if (status === 429) return `The site is busy. Wait ${seconds > 1 ? `${seconds} seconds` : "a moment"}, and post again.`;
  if (status === 401 || status === 403) return `You do not have permission to post here.${inWords(text, "detail")}`;
  if (status === 413) return "It is too long. Shorten it, and post again.";
  if (status >= 400 && status < 500) return `Change it, and post again.${inWords(text, "detail")}`;
}

// What became of a post: its `kind` is "good", "bad" or "unknown".
function outcome(reply) {
  if (!reply) return { kind: "unknown", text: `No answer came. ${LOOK_FIRST}` };
  // A site with a page of its own shows the result there, better than its reply to programs can.
  if (reply.status === 200) return { kind: "good", text: `Posted.${location.search ? "" : inWords(reply.text)}` };
  const reason = refusal(reply);
  if (reason) return { kind: "bad", text: `Not posted. ${reason}` };
  return { kind: "unknown", text: `The site had a problem (error ${reply.status}). ${LOOK_FIRST}` };
}

// Follows the edits. Only what differs is replaced, so a reader keeps their place and selection.

function update(shown, wanted) {
  const [old, fresh] = [[...shown.childNodes], [...wanted.childNodes]];
  let following = null;
  while (old.length && old.at(-1).isEqualNode(fresh.at(-1) ?? null)) {
    following = old.pop();
    fresh.pop();
  }
  while (old.length && old[0].isEqualNode(fresh[0] ?? null)) {
    old.shift();
    fresh.shift();
  }
  for (const node of fresh) {
    const match = old.findIndex((it) => it.cloneNode().isEqualNode(node.cloneNode()));
    if (match < 0) {
      shown.insertBefore(node, old[0] ?? following);
    } else {
      for (const gone of old.splice(0, match)) gone.remove();
      update(old.shift(), node);
    }
  }
  for (const gone of old) gone.remove();
}

// A request that waited for an edit would hold one of the few connections that all tabs share.
async function follow() {
  try {
    if (document.hidden) return;
    const reply = await fetch(location.href, { headers: { Accept: "text/html" }, signal: AbortSignal.timeout(10_000) });
    if (!reply.ok) return;
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    update(document.querySelector("main"), page.querySelector("main"));
  } catch {
    // The server may be restarting. The page stays as it is until the next try.
  } finally {
    setTimeout(follow, 1000);
  }
}

setTimeout(follow, 1000);

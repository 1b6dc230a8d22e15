// Watching the page of dom-edit.

const assert = require("node:assert/strict");
const { MIXED, assertDrawn, assertPlainWords, photograph, send } = require("./steps.cjs");

const paragraph = (id, text) => ({ type: "element", tag: "p", id, classes: [], children: [{ type: "text", text }] });

async function following(page) {
  const url = page.url();
  const edit = (...edits) => send(url, { edits });
  const element = (id) => page.locator(`[data-id=${id}]`);
  await assertPlainWords(page);
  const lines = Array.from({ length: 15 }, (_, index) => paragraph(`p${index}`, `${index}\ntwo\nthree`));
  const mixed = paragraph("mixed", MIXED.text);
  mixed.children.unshift({ ...paragraph(null, "Sam"), tag: "strong" });
  await edit(...[...lines, mixed].map((node) => ({ op: "append", parent: null, node })));
  await assertDrawn(element("mixed"), MIXED.drawn);
  assert.equal(await element("p0").innerText(), "0\ntwo\nthree");

  // Edits above and below leave a reader's line where it was, and still selected.
  await element("p8").evaluate((it) => {
    it.scrollIntoView();
    getSelection().selectAllChildren(it);
  });
  const { y } = await element("p8").boundingBox();
  await edit(
    { op: "insert_before", target: "p1", node: paragraph("added", "<b>Added</b>") },
    { op: "remove", target: "steps" },
    { op: "set_classes", target: "p13", classes: ["accent"] },
    { op: "set_text", target: "p14", text: "Edited" },
  );
  await page.getByText("<b>Added</b>").waitFor();
  assert(Math.abs((await element("p8").boundingBox()).y - y) < 2);
  assert.equal(await page.evaluate(() => getSelection().anchorNode.dataset.id), "p8");
  await photograph(page, "dom-edit");

  // No URL waits for an edit, and a page that followed is the same as a new one.
  const followed = await page.locator("main").innerHTML();
  assert.equal(page.url(), url);
  for (const query of ["?after=0", "?after=2"]) {
    await page.goto(url + query);
    assert.equal(await page.locator("main").innerHTML(), followed);
  }
}

module.exports = { following };

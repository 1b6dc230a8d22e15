// Reading the wall.

const assert = require("node:assert/strict");
const { MIXED, assertDrawn, photograph, send, texts } = require("./steps.cjs");

// The wall has 21 notes. The last has 13 lines, and the two before it mix Arabic with English.
async function reading(page) {
  await assertDrawn(page.locator("article p").nth(1), ["Hello", "!"]);
  await assertDrawn(page.locator("article p").nth(2), MIXED.drawn);
  await photograph(page, "notes");

  const isWhole = (element) => element.scrollHeight <= element.clientHeight;
  assert(!(await page.locator("article p").first().evaluate(isWhole)));
  await page.getByText("The whole note").click();
  assert(await page.locator("article p").first().evaluate(isWhole));

  await page.getByRole("link", { name: "Older notes" }).click();
  await page.getByRole("link", { name: "Latest notes" }).waitFor();
  assert.deepEqual(await page.locator("article p").allInnerTexts(), ["note 1"]);
  assert.equal(await page.getByRole("link", { name: "Older notes" }).count(), 0);

  await page.getByRole("link", { name: "Write one here." }).click();
  await assertDrawn(page.locator("#messages li").nth(17), ["Ada", ...MIXED.drawn]);
  await assertDrawn(page.locator("#messages li").nth(18), ["Hello", "!"]);
  await texts(page).fill(MIXED.text);
  await page.getByText("Technical details").click();
  await assertDrawn(page.locator("#preview"), MIXED.drawn);
  await page.getByRole("link", { name: "Back" }).click();
  await page.getByRole("link", { name: "Older notes" }).waitFor();
}

// No link, and no note, leads to a blank.
async function links(page) {
  const url = page.url();
  await send(url, { author: " ", content: [{ type: "text", text: " " }] });
  for (const [query, words] of [
    ["?write&utm_source=x", "Author"],
    ["?utm_source=x&write=", "Author"],
    ["?before=1", "There are no older notes."],
    ["?utm_source=x&before=1", "There are no older notes."],
    ["?before=x&writer", "This note is blank."],
    ["", "No name"],
  ]) {
    await page.goto(url + query);
    await page.getByText(words, { exact: true }).waitFor();
  }
}

module.exports = { reading, links };

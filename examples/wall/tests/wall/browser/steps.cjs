// What the scenarios share.

const assert = require("node:assert/strict");

const status = (page) => page.getByRole("status");
const postButton = (page) => page.getByRole("button", { name: "Post" });
const texts = (page) => page.getByRole("textbox", { name: "Text", exact: true });
const preview = async (page) => JSON.parse(await page.locator("#preview").textContent());

async function write(page, text) {
  await page.getByRole("link", { name: "Write one here." }).click();
  await page.getByLabel("Author").fill("Grace");
  await texts(page).fill(text);
}

async function post(page, answer) {
  await postButton(page).click();
  await status(page).getByText(answer).waitFor();
}

async function reload(page) {
  await page.reload();
  await postButton(page).waitFor();
}

// Posts as another visitor would.
async function send(url, body) {
  assert.equal((await fetch(url, { method: "POST", body: JSON.stringify(body) })).status, 200);
}

// Asserts that these words are drawn in this order, from left to right.
async function assertDrawn(locator, words) {
  const lefts = await locator.evaluate((element, words) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    return words.map((word) => {
      const node = nodes.find(({ data }) => data.includes(word));
      const range = new Range();
      range.setStart(node, node.data.indexOf(word));
      range.setEnd(node, node.data.indexOf(word) + word.length);
      return range.getBoundingClientRect().left;
    });
  }, words);
  assert.deepEqual(lefts, lefts.toSorted((a, b) => a - b), `the order of ${words}`);
}

const MIXED = { text: "مرحبا John, كيف حالك!", drawn: ["!", "كيف", "John", "مرحبا"] };

async function assertPlainWords(page) {
  const shown = `${await page.title()} ${await page.locator("body").innerText()}`;
  assert.doesNotMatch(shown, /\b(address|act|arrival|arrive|user|span|stored|JSON|undefined)\b/i);
}

async function photograph(page, name) {
  if (!process.env.SCREENSHOTS) return;
  await page.evaluate(() => scrollTo(0, 0));
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${colorScheme}.png`, fullPage: true });
  }
}

module.exports = { MIXED, assertDrawn, assertPlainWords, photograph, post, postButton, preview, reload, send, status, texts, write };

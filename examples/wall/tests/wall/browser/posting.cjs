// Posting to the wall, and going back to it.

const assert = require("node:assert/strict");
const { assertPlainWords, post, postButton, send, status, texts, write } = require("./steps.cjs");

// Playwright's own `goBack` waits for a load, which a page from the back/forward cache never has.
const backTo = async (page, words) => {
  await page.evaluate(() => history.back());
  await page.waitForFunction((words) => document.querySelector("article")?.innerText.includes(words), words);
};

// One note for two clicks, a result in words that does not outstay, and two ways back to a current wall.
async function roundTrip(page) {
  await write(page, "first");
  assert.equal(await page.title(), "One note on the wall");
  await postButton(page).click();
  await page.waitForTimeout(150);
  await postButton(page).click({ force: true });
  await status(page).getByText("Posted.", { exact: true }).waitFor();
  await backTo(page, "first");

  await write(page, "");
  await postButton(page).click();
  await status(page).getByText("Not posted").waitFor();
  await texts(page).fill("second");
  assert.equal(await status(page).innerText(), "");
  await postButton(page).click();
  await status(page).getByText("Posted.", { exact: true }).waitFor();
  await page.getByLabel("Author").pressSequentially("!");
  assert.equal(await status(page).innerText(), "");
  await postButton(page).click();
  await page.getByRole("link", { name: "See the result" }).click();
  await page.locator("article").nth(2).waitFor();
}

// Back shows the wall as it is, whoever posted and whatever became of the answer.
async function back(page) {
  const url = page.url();
  await page.addInitScript(() => addEventListener("pageshow", ({ persisted }) => persisted && (sessionStorage.wasCached = true)));
  await page.reload();
  await write(page, "mine");
  await send(url, { author: "Bo", content: [{ type: "text", text: "meanwhile" }] });
  await backTo(page, "meanwhile");
  assert(await page.evaluate(() => sessionStorage.wasCached), "the back/forward cache is off");

  await write(page, "lost");
  await page.evaluate(() => {
    const real = fetch;
    window.fetch = (...request) => real(...request).then(() => Promise.reject(new Error("lost")));
  });
  await post(page, "No answer came");
  await backTo(page, "lost");
  await page.getByRole("link", { name: "Write one here." }).click();
  await status(page).getByText("You have sent this once already").waitFor();
}

// A server that hangs or fails, and a proxy that answers in HTML.
async function trouble(page) {
  await page.clock.install();
  await write(page, "hello");
  const html = { contentType: "text/html", body: "<h1>nginx</h1>" };
  for (const [answer, words] of [
    [{ status: 429, headers: { "Retry-After": "7" } }, /Wait 7 seconds, and post again\.$/],
    [{ status: 500 }, /had a problem \(error 500\).*look before you post it again\.$/],
    [{ status: 502, ...html }, /had a problem \(error 502\).*look before you post it again\.$/],
    [{ status: 422, json: { detail: "<b>no</b>" } }, /post again\.\s<b>no<\/b>$/],
    [undefined, /^No answer came/],
  ]) {
    await page.route("**/*", (route) => answer && route.fulfill(answer), { times: 1 });
    await postButton(page).click();
    if (!answer) await page.clock.fastForward(30_000);
    await status(page).getByText(words).waitFor();
    await assertPlainWords(page);
  }
}

module.exports = { roundTrip, back, trouble };

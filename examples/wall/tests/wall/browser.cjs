// Drives the default page in headless Chromium: `node browser.cjs SCENARIO URL`.
// With SCREENSHOTS set to a folder, it leaves pictures there.

const assert = require("node:assert/strict");
const { chromium } = require("playwright-core");

async function photograph(page, name) {
  if (!process.env.SCREENSHOTS) return;
  await page.evaluate(() => scrollTo(0, 0));
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${colorScheme}.png`, fullPage: true });
  }
}

// From the wall's link to an accepted note, by keyboard alone.
async function wall(page) {
  const { keyboard } = page;
  const press = async (...keys) => {
    for (const key of keys) await keyboard.press(key);
  };
  await press("Tab", "Enter");
  await page.getByLabel("author").waitFor();
  assert.match(await page.locator("#messages").innerText(), /<b>Anyone<\/b> here\?/);

  await press("Tab", "Tab", "Tab", "Tab");
  await keyboard.type("Grace");
  await press("Tab", "Tab");
  await keyboard.type("Yes, ");
  // Add an item, make it a span, and fill in the text inside it.
  await press("Tab", "Enter", "ArrowDown", "Tab", "Tab", "ArrowDown", "Tab", "Tab");
  await keyboard.type("I am!");
  await press("Tab", "Tab", "Tab", "Tab", "Enter");
  await page.getByText("Accepted.").waitFor();
  await page.getByText("Grace: Yes, I am!").waitFor();
  await photograph(page, "wall");

  const background = async (colorScheme) => {
    await page.emulateMedia({ colorScheme });
    return page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  };
  assert.notEqual(await background("dark"), await background("light"));
}

// The inputs stop at the form's limits: 5 levels, and 8 items.
async function limits(page) {
  await page.getByRole("link").click();
  const lastKind = page.getByRole("combobox", { name: "item 1" }).last();
  for (let level = 1; level < 5; level++) {
    assert.equal(await page.getByRole("combobox", { name: "style" }).count(), level - 1);
    await lastKind.selectOption("span");
  }
  assert.equal(await page.getByRole("combobox", { name: "item 1" }).count(), 4);
  await page.getByRole("button", { name: "Add to content" }).last().focus();
  for (let extra = 0; extra < 10; extra++) {
    await page.getByRole("button", { name: "Add to content" }).last().press("Enter");
  }
  assert.equal(JSON.parse(await page.locator("#preview").innerText()).content.length, 8);
}

// Every kind of input, and every answer.
async function order(page) {
  const labelled = (name) => page.getByLabel(name, { exact: true });
  const post = async (answer) => {
    await page.getByRole("button", { name: "Post" }).click();
    await page.getByRole("status").getByText(answer).waitFor();
  };
  await page.getByRole("heading", { name: "<img src=x onerror=alert(1)>" }).waitFor();

  await labelled("__proto__").fill("🦀🦀🦀");
  await post("Not posted");
  await page.getByText("Write at most 2 characters.").waitFor();
  assert(await labelled("__proto__").evaluate((input) => input === document.activeElement));
  await labelled("__proto__").fill("🦀🦀");

  await labelled("id").fill("18446744073709551616");
  await page.getByText("The range is 0 to 18446744073709551615.").waitFor();
  await labelled("id").fill("18446744073709551615");
  await labelled("weight").fill("2");
  await page.getByText("The range is -1 to 1.").waitFor();
  await labelled("weight").fill("-.5");
  await labelled("note").selectOption("text");
  await labelled("note value").fill('a "b"');
  await labelled("Include count").check();
  await labelled("count").fill("007");
  await labelled("at 1").fill("3");
  await labelled("at 2").check();
  await labelled("ship").selectOption("Post");
  await labelled("zip").fill("12345");

  for (let count = 0; count < 3; count++) await page.getByRole("button", { name: "Add to extras" }).click();
  await page.getByRole("button", { name: "Remove item 1 of extras" }).click();
  await post("Not posted");
  await page.getByText("No two of these may be the same.").waitFor();
  await labelled("key").first().fill("a");
  await labelled("key").last().fill("b");
  await labelled("value").last().check();

  await labelled("urgent").check();
  await post("Refused");
  await labelled("urgent").uncheck();
  await post("Accepted");
  await photograph(page, "order");
  await page.setViewportSize({ width: 360, height: 640 });
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
}

const status = (page) => page.getByRole("status");
const postButton = (page) => page.getByRole("button", { name: "Post" });
const preview = async (page) => JSON.parse(await page.locator("#preview").innerText());

async function write(page, text) {
  await page.getByRole("link", { name: "Write one here." }).click();
  await page.getByLabel("author").fill("Grace");
  await page.getByLabel("text", { exact: true }).fill(text);
}

// One note for two clicks, a result in words that does not outstay, and two ways back to a current wall.
async function roundTrip(page) {
  await write(page, "first");
  assert.equal(await page.title(), "One note on the wall");
  await postButton(page).click();
  await page.waitForTimeout(150);
  await postButton(page).click({ force: true });
  await status(page).getByText("Accepted. The address says: stored 1").waitFor();
  await page.evaluate(() => history.back());
  await page.waitForFunction(() => document.querySelector("article")?.innerText.includes("first"));

  await write(page, "");
  await postButton(page).click();
  await status(page).getByText("Not posted").waitFor();
  await page.getByLabel("text", { exact: true }).fill("second");
  assert.equal(await status(page).innerText(), "");
  await postButton(page).click();
  await status(page).getByText("stored 2").waitFor();
  await page.getByLabel("author").pressSequentially("!");
  assert.equal(await status(page).innerText(), "");
  await postButton(page).click();
  await page.getByRole("link", { name: "See the result" }).click();
  await page.locator("article").nth(2).waitFor();
}

// What was typed outlives another choice of variant and a reload, until it is posted.
async function draft(page) {
  await write(page, "carried");
  await page.getByRole("combobox", { name: "item 1" }).selectOption("span");
  await page.getByRole("combobox", { name: "style" }).selectOption("code");
  const add = page.getByRole("button", { name: "Add to content" }).last();
  for (const text of ["dropped", "kept"]) {
    await add.click();
    await page.getByLabel("text", { exact: true }).last().fill(text);
  }
  await page.getByRole("button", { name: "Remove item 2" }).click();
  const span = { type: "span", style: "code", content: [{ type: "text", text: "carried" }] };
  const expected = { author: "Grace", content: [span, { type: "text", text: "kept" }] };
  for (let reloads = 0; reloads < 2; reloads++) {
    await page.reload();
    await postButton(page).waitFor();
    assert.deepEqual(await preview(page), expected);
  }
  await postButton(page).click();
  await status(page).getByText("Accepted.").waitFor();
  await page.reload();
  assert.equal(await page.getByLabel("author").inputValue(), "");
}

// A server that hangs or fails, and a proxy that answers in HTML.
async function trouble(page) {
  await page.clock.install();
  await write(page, "hello");
  const html = { contentType: "text/html", body: "<h1>nginx</h1>" };
  for (const [answer, words] of [
    [{ status: 429, headers: { "Retry-After": "7" } }, /Wait 7 seconds, and post again\.$/],
    [{ status: 500 }, /had trouble \(500\).*look before you send it again\.$/],
    [{ status: 502, ...html }, /had trouble \(502\).*look before you send it again\.$/],
    [{ status: 422, json: { detail: "<b>no</b>" } }, /The address says: <b>no<\/b>$/],
    [undefined, /^No answer came/],
  ]) {
    await page.route("**/*", (route) => answer && route.fulfill(answer), { times: 1 });
    await postButton(page).click();
    if (!answer) await page.clock.fastForward(30_000);
    await status(page).getByText(words).waitFor();
  }
}

async function phone(page) {
  await write(page, "hello");
  const add = page.getByRole("button", { name: "Add to content" });
  for (let count = 0; count < 6; count++) {
    await add.tap();
    await page.getByLabel("text", { exact: true }).last().fill("more");
  }
  const remove = page.getByRole("button", { name: "Remove item 2" });
  for (const button of [add, remove, postButton(page)]) assert((await button.boundingBox()).height >= 44);
  const colour = (button) => button.evaluate((it) => getComputedStyle(it).color);
  assert.notEqual(await colour(add), await colour(remove));

  await remove.scrollIntoViewIfNeeded();
  const before = await page.evaluate(() => scrollY);
  await remove.tap();
  assert.equal(await page.evaluate(() => scrollY), before);

  await page.getByLabel("author").press("Enter");
  await page.getByText("Grace: hello").waitFor();
  const { y, height } = await status(page).getByText("Accepted.").boundingBox();
  assert(y >= 0 && y + height <= page.viewportSize().height);
}

// The wall has 21 notes. The last has 13 lines, and the one before it an Arabic line and an English one.
async function reading(page) {
  const endsOnTheRight = (element) => {
    const text = element.lastChild;
    const left = (offset) => {
      const range = new Range();
      range.setStart(text, offset);
      range.setEnd(text, offset + 1);
      return range.getBoundingClientRect().left;
    };
    return left(text.length - 1) > left(text.data.indexOf("Hello"));
  };
  assert(await page.locator("article p").nth(1).evaluate(endsOnTheRight));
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
  assert(await page.locator("#messages span").nth(18).evaluate(endsOnTheRight));
  await page.getByRole("link", { name: "Back" }).click();
  await page.getByRole("link", { name: "Older notes" }).waitFor();
}

// The page of dom-edit stays as it is until an edit comes.
async function following(page) {
  const url = page.url();
  let loads = 0;
  page.on("load", () => loads++);
  await page.waitForTimeout(3000);
  assert.equal(loads, 0);
  const edits = [{ op: "set_text", target: "title", text: "Edited" }];
  await fetch(url, { method: "POST", body: JSON.stringify({ edits }) });
  await page.getByText("Edited").waitFor({ state: "attached" });
}

const SCENARIOS = { wall, limits, order, roundTrip, draft, trouble, phone, reading, following };

async function main([scenario, url]) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"], ignoreDefaultArgs: ["--disable-back-forward-cache"] });
  try {
    const onPhone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
    const page = await browser.newPage(scenario === "phone" ? onPhone : { viewport: { width: 960, height: 600 } });
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    const isExpected = (message) => scenario === "trouble" && message.text().startsWith("Failed to load resource");
    page.on("console", (message) => message.type() === "error" && !isExpected(message) && complaints.push(message.text()));
    page.setDefaultTimeout(15_000);
    await page.goto(url);
    await SCENARIOS[scenario](page).catch(async (error) => {
      complaints.push(error.stack, await page.locator("body").innerText());
    });
    assert(complaints.length === 0, complaints.join("\n"));
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2));

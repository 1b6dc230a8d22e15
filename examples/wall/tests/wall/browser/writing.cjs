// Writing a note in the wall's form.

const assert = require("node:assert/strict");
const { assertPlainWords, photograph, post, postButton, preview, reload, status, texts, write } = require("./steps.cjs");

const [PLAIN, STYLED] = ["Plain text", "Pieces in bold, italic or code"];

// From the wall's link to an accepted note, by keyboard alone.
async function keyboard(page) {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await assertPlainWords(page);
  await press("Tab", "Enter");
  await page.getByLabel("Author").waitFor();
  assert.match(await page.locator("#messages").innerText(), /<b>Anyone<\/b> here\?/);

  await press("Tab", "Tab", "Tab", "Tab");
  await page.keyboard.type("Grace");
  await press("Tab", "Tab");
  await page.keyboard.type("Yes, ");
  // Add an item, give it a style, and fill in the text inside it.
  await press("Tab", "Enter", "ArrowDown", "Tab", "Tab", "ArrowDown", "Tab", "Tab");
  await page.keyboard.type("I am!");
  await press("Tab", "Tab", "Tab", "Enter");
  await page.getByText("Posted.").waitFor();
  await page.getByText("Grace: Yes, I am!").waitFor();
  await assertPlainWords(page);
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
  const lastKind = page.getByRole("combobox", { name: "Item 1" }).last();
  for (let level = 1; level < 5; level++) {
    assert.equal(await page.getByRole("combobox", { name: "Style" }).count(), level - 1);
    await lastKind.selectOption(STYLED);
  }
  assert.equal(await page.getByRole("combobox", { name: "Item 1" }).count(), 4);
  await page.getByRole("button", { name: "Add to “Content”" }).last().focus();
  for (let extra = 0; extra < 10; extra++) {
    await page.getByRole("button", { name: "Add to “Content”" }).last().press("Enter");
  }
  assert.equal((await preview(page)).content.length, 8);
}

// What was typed outlives another choice of variant and a reload, until it is posted.
async function draft(page) {
  await write(page, "carried");
  await page.getByRole("combobox", { name: "Item 1" }).selectOption(STYLED);
  await page.getByRole("combobox", { name: "Style" }).selectOption("code");
  const add = page.getByRole("button", { name: "Add to “Content”" }).last();
  for (const text of ["dropped", "kept"]) {
    await add.click();
    await texts(page).last().fill(text);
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
  await status(page).getByText("Posted.").waitFor();
  await page.reload();
  assert.equal(await page.getByLabel("Author").inputValue(), "");
}

// Each change of shape, and each reload, shows the latest words.
async function latestWords(page) {
  const kind = page.getByRole("combobox", { name: "Item 1" }).first();
  const shown = () => texts(page).evaluateAll((inputs) => inputs.map((it) => it.value));
  const expect = async (label, words) => {
    await kind.selectOption(label);
    assert.deepEqual(await shown(), words);
  };
  const add = async (words) => {
    await page.getByRole("button", { name: "Add to “Content”" }).first().click();
    await texts(page).last().fill(words);
  };
  await write(page, "old");
  await expect(STYLED, ["old"]);
  for (const words of ["new", "", "x".repeat(281), "first"]) {
    await texts(page).fill(words);
    await expect(PLAIN, [words]);
    await expect(STYLED, [words]);
  }
  await add("second");
  await expect(PLAIN, ["first"]);
  await texts(page).fill("changed");
  await expect(STYLED, ["changed", "second"]);
  await page.getByRole("button", { name: "Remove item 1" }).click();
  await expect(PLAIN, ["second"]);
  await reload(page);
  assert.deepEqual(await shown(), ["second"]);

  for (const blank of [" ", "\u200b\u3000"]) {
    await page.getByLabel("Author").fill(blank);
    await texts(page).fill(blank);
    await post(page, "Not posted");
    assert.equal(await page.getByText("Fill this in.").count(), 2);
  }
}

async function phone(page) {
  await write(page, "hello");
  const add = page.getByRole("button", { name: "Add to “Content”" });
  for (let count = 0; count < 6; count++) {
    await add.tap();
    await texts(page).last().fill("more");
  }
  const remove = page.getByRole("button", { name: "Remove item 2" });
  for (const button of [add, remove, postButton(page)]) assert((await button.boundingBox()).height >= 44);
  const colour = (button) => button.evaluate((it) => getComputedStyle(it).color);
  assert.notEqual(await colour(add), await colour(remove));

  await remove.scrollIntoViewIfNeeded();
  const before = await page.evaluate(() => scrollY);
  await remove.tap();
  assert.equal(await page.evaluate(() => scrollY), before);

  await page.getByLabel("Author").press("Enter");
  await page.getByText("Grace: hello").waitFor();
  const { y, height } = await status(page).getByText("Posted.").boundingBox();
  assert(y >= 0 && y + height <= page.viewportSize().height);
}

module.exports = { keyboard, limits, draft, latestWords, phone };

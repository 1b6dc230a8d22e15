// Drives the default page in headless Chromium: `node browser.cjs SCENARIO URL`.
// With SCREENSHOTS set to a folder, it leaves pictures there.

const assert = require("node:assert/strict");
const { chromium } = require("playwright-core");

async function photograph(page, name) {
  if (!process.env.SCREENSHOTS) return;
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

  await press("Tab", "Tab", "Tab");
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
  await page.getByText("<img src=x onerror=alert(1)>").waitFor();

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

async function main([scenario, url]) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
  try {
    const page = await browser.newPage({ viewport: { width: 960, height: 600 } });
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.setDefaultTimeout(15_000);
    await page.goto(url);
    await { wall, limits, order }[scenario](page).catch(async (error) => {
      complaints.push(error.stack, await page.locator("body").innerText());
    });
    assert(complaints.length === 0, complaints.join("\n"));
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2));

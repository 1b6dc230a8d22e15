// The kinds of input that the wall does not use.

const assert = require("node:assert/strict");
const { assertPlainWords, photograph, post, reload } = require("./steps.cjs");

// Every kind of input, and every answer.
async function order(page) {
  const labelled = (name) => page.getByLabel(name, { exact: true }).and(page.locator(":visible:not([role=group])"));
  const click = (name) => page.getByRole("button", { name }).click();
  const refuses = async (name, text, problem) => {
    await labelled(name).fill(text);
    await page.getByText(problem).waitFor();
  };
  await page.getByRole("heading", { name: "<img src=x onerror=alert(1)>" }).waitFor();

  await labelled("Proto").fill("🦀🦀🦀");
  await post(page, "Not posted");
  await page.getByText("Write at most 2 characters.").waitFor();
  assert(await labelled("Proto").evaluate((input) => input === document.activeElement));
  await labelled("Proto").fill("🦀🦀");

  await refuses("Id", "1,000", "Write a whole number");
  await refuses("Id", "18446744073709551616", "The range is 0 to 18446744073709551615.");
  await labelled("Id").fill("18446744073709551615");
  await refuses("Weight", "0,5", "Write a number, such as 1.5.");
  await refuses("Weight", "1e999", "The range is -1 to 1.");
  await labelled("Weight").fill("\u2212.5");
  await labelled("Note").selectOption("Text");
  await labelled("Note value").fill('a "b"');
  await labelled("Include “Count”").check();
  await labelled("Count").fill("007");
  await labelled("Include “Gift wrap”").check();
  await labelled("Part 1").fill("3.");
  await labelled("Part 2").check();

  // Words outlast a choice that has no room for them.
  await labelled("Ship").selectOption("Post");
  await labelled("Zip").fill("54321");
  await labelled("Ship").selectOption("Drone");
  await labelled("Ship").selectOption("Courier");
  assert.equal(await labelled("Zip").inputValue(), "54321");
  await labelled("Zip").fill("12345");
  await labelled("Ship").selectOption("Post");

  for (let count = 0; count < 3; count++) await click("Add to “Extras”");
  await click("Remove item 1 of Extras");
  await post(page, "Not posted");
  await page.getByText("No two of these may have the same name.").waitFor();
  await labelled("Name").first().fill("a");
  await labelled("Name").last().fill("b");
  await labelled("Value").last().check();

  for (const [index, size] of ["0", "-0"].entries()) {
    await click("Add to “Sizes”");
    await page.getByRole("textbox", { name: `Item ${index + 1}` }).fill(size);
  }
  await post(page, "Not posted");
  await page.getByText("No two of these may be the same.").waitFor();
  await page.getByRole("textbox", { name: "Item 2" }).fill("-1");

  await labelled("Urgent").check();
  const before = await page.locator("#preview").textContent();
  await reload(page);
  assert.equal(await page.locator("#preview").textContent(), before);
  await post(page, "The site did not take this");
  await labelled("Urgent").uncheck();
  await post(page, "Posted. Order number: 18446744073709551615");
  await assertPlainWords(page);
  await photograph(page, "order");
  await page.setViewportSize({ width: 360, height: 640 });
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
}

module.exports = { order };

// Drives the pages in headless Chromium: `node main.cjs SCENARIO URL`.
// With SCREENSHOTS set to a folder, it leaves pictures there.

const assert = require("node:assert/strict");
const { chromium } = require("playwright-core");

const files = ["writing", "posting", "reading", "inputs", "dom-edit"];
const SCENARIOS = Object.assign({}, ...files.map((name) => require(`./${name}.cjs`)));

async function main([scenario, url]) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"], ignoreDefaultArgs: ["--disable-back-forward-cache"] });
  try {
    const onPhone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
    const page = await browser.newPage(scenario === "phone" ? onPhone : { viewport: { width: 780, height: 600 } });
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

// Crawls a site in one tab, waiting for a quiet network on each page, as playwright's manual shows.
const { chromium } = require("playwright-core");

async function crawl(executablePath, start, expected) {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  const found = new Set([start + "/"]);
  for (const address of found) {
    await page.goto(address, { waitUntil: "networkidle" });
    for (const link of await page.$$eval("a[href]", (links) => links.map((a) => a.href))) found.add(link);
  }
  await browser.close();
  process.exitCode = found.size === Number(expected) ? 0 : 1;
}

crawl(...process.argv.slice(2));

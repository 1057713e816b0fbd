// usage: node open_report.js CHROMIUM PAGE QUERY. Prints what a visitor to the page would meet.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, file, query] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 380, height: 800 } });
const events = [];
page.on("request", (request) => request.isNavigationRequest() || events.push(request.url()));
page.on("pageerror", (error) => events.push(error.message));
page.on("dialog", (dialog) => events.push(dialog.message()) && dialog.dismiss());

await page.goto(pathToFileURL(file).href);
await page.fill(".findings input", query);
await page.goto("about:blank");
await page.goBack();
await page.locator("figure input").press("Enter"); // on the first box
for (const key of ["ArrowRight", "ArrowLeft", "ArrowRight", "Enter"]) await page.keyboard.press(key);
const seen = {
  events,
  rows: await page.locator("li:not([hidden])").allTextContents(),
  added: await page.locator(".entry:target ins:visible").allTextContents(),
  boxes: await page.locator("svg rect").count(),
  overflows: await page.evaluate(() => document.documentElement.scrollWidth > innerWidth),
};
await page.emulateMedia({ media: "print" });
seen.printed = await page.locator("li:visible").count();
console.log(JSON.stringify(seen));
await browser.close();

// usage: node open_report.js CHROMIUM FOLDER. The folder has first.html, and later.html for the
// same vault once its unlinked note is gone. Prints what a visitor meets in each task.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, folder] = process.argv.slice(2);
const file = join(folder, "report.html");
const browser = await chromium.launch({ executablePath });
const events = [];

const texts = (page, selector) => page.locator(selector).allInnerTexts();
const card = (page, name) => page.locator(".change", { has: page.locator(`> summary bdi:text-is("${name}")`) });
const boxOf = (locator) => locator.first().boundingBox();
const countPages = async (page) => (await page.pdf()).toString("latin1").match(/\/Type \/Page\b/g).length;

const tasks = {
  async openEverything(page) {
    await page.evaluate(() => document.querySelectorAll("details").forEach((one) => (one.open = true)));
    const blankLine = card(page, "Rota").locator(".added span");
    const group = page.locator(".findings .group", { hasText: "2030 review" });
    return {
      overflows: await page.evaluate(() => document.documentElement.scrollWidth > innerWidth),
      markup: await card(page, "Markup").locator(".added").allInnerTexts(),
      table: await card(page, "Prices").locator(".removed, .added").allInnerTexts(),
      blankLine: await blankLine.evaluate((span) => getComputedStyle(span, "::after").content),
      groupName: await boxOf(group.locator(".subject")),
      groupCount: await boxOf(group.locator(".badge")),
      hebrew: await card(page, "Recipe").locator(".added ins").evaluateAll((words) =>
        words.map((word) => [word.textContent, word.getBoundingClientRect().x]),
      ),
      drawing: await texts(page, ".entry:has(.title :text-is('Plan')) .box"),
    };
  },

  async followAWaitsOnLink(page) {
    await page.fill("input", "Summary");
    await page.locator(".waits a:visible").press("Enter");
    const target = page.locator(".entry:target .title");
    return { title: await target.innerText(), box: await boxOf(target) };
  },

  async searchAndComeBack(page) {
    await page.keyboard.press("/");
    await page.keyboard.type("a\u0308pple");
    await page.goto("about:blank");
    await page.goBack();
    return texts(page, ".row:visible");
  },

  async searchWhileScrolledDown(page) {
    await page.click("text=Open all");
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await page.keyboard.press("/");
    await page.keyboard.insertText("Idea");
    return boxOf(page.locator(".row:visible"));
  },

  async printASearch(page) {
    await page.click("text=Open all");
    const whole = await countPages(page);
    await page.fill("input", "Äpple");
    return { whole, searched: await countPages(page) };
  },

  async tabBackwards(page) {
    await page.click("text=Open all");
    await page.locator(".findings summary").last().focus();
    const gaps = [];
    for (let presses = 0; presses < 25; presses++) {
      await page.keyboard.press("Shift+Tab");
      gaps.push(
        await page.evaluate(() => {
          const bar = document.querySelector(".search").getBoundingClientRect();
          return document.activeElement.getBoundingClientRect().top - bar.bottom;
        }),
      );
    }
    return gaps;
  },

  async openALargeRule(page) {
    const rule = page.locator(".rule", { hasText: "123 groups" });
    const before = await rule.locator(".group").count();
    await rule.locator("> summary").click();
    await rule.locator(".group").first().waitFor();
    return { before, after: await rule.locator(".group:visible").count() };
  },

  async openALargeRuleWithoutScripts() {
    const page = await browser.newPage({ javaScriptEnabled: false });
    await page.goto(pathToFileURL(file).href);
    await page.locator(".rule > summary", { hasText: "123 groups" }).click();
    return page.locator(".rule[data-rule=broken-link] .group:visible").count();
  },

  async reloadAfterAFix(page) {
    await page.click("button[value=unlinked-note]");
    await page.fill("input", "Lonely");
    const before = await texts(page, ".row:visible");
    copyFileSync(join(folder, "later.html"), file);
    await page.reload();
    return { before, search: await page.inputValue("input"), rules: await page.locator(".rule:visible").count() };
  },
};

const seen = { events };
for (const [name, task] of Object.entries(tasks)) {
  copyFileSync(join(folder, "first.html"), file);
  const page = await browser.newPage({ viewport: { width: 380, height: 800 } });
  page.setDefaultTimeout(20_000);
  page.on("request", (request) => request.isNavigationRequest() || events.push(request.url()));
  page.on("pageerror", (error) => events.push(error.message));
  page.on("dialog", (dialog) => events.push(dialog.message()) && dialog.dismiss());
  await page.goto(pathToFileURL(file).href);
  seen[name] = await task(page);
  await page.close();
}
console.log(JSON.stringify(seen));
await browser.close();

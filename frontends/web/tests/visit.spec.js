import { expect, test } from "@playwright/test";

const link = (fields) => `./#${new URLSearchParams({ v: "1", ...fields })}`;
const tab = (page, name) => page.getByRole("tab", { name }).click();
const editor = (page) => page.getByRole("textbox", { name: "Rules" });

test.beforeEach(({ page, baseURL }) => {
  page.on("pageerror", (error) => expect.soft(error).toBeUndefined());
  page.on("request", (request) =>
    expect.soft(new URL(request.url()).origin).toBe(new URL(baseURL).origin),
  );
});

test("a first visitor sees a solved game, changes it, and keeps the change", async ({ page }) => {
  await page.goto("./");
  await expect(page.locator("#verdict")).toContainText("20: the first player wins");
  await expect(page.locator("#period")).toContainText("Proved: period 7");
  await expect(page.locator("#plot img")).toBeVisible();

  await editor(page).fill("take-from-set {1, 2}\nstart 21");
  await expect(page.locator("#verdict")).toContainText("21: the second player wins");
  await page.getByLabel("Examples").selectOption("kayles");
  await expect(page.locator("#period")).toContainText("period 12 from heap 71");
  await page.reload();
  await expect(editor(page)).toContainText("Kayles");
  await page.getByLabel("Examples").selectOption({ label: "My rules" });
  await expect(editor(page)).toContainText("start 21");
});

test("numbers past 2^53 stay exact, in params too", async ({ page }) => {
  await page.goto(link({ rules: "param most = 3\ntake-from-set 1..most" }));
  await page.getByLabel("Position").fill("9007199254740993");
  await expect(page.locator("#verdict")).toContainText("9007199254740993 -> 9007199254740992");
  await page.getByLabel("most =").fill("9007199254740992");
  await expect(page.locator("#verdict")).toContainText("the second player wins");
});

test("a faulty file shows each error in place", async ({ page }) => {
  await page.goto(link({ rules: "take-any\nmove to n - * 1\nstart 😀\nexpect wins(石)" }));
  await expect(page.locator(".cm-lintRange-error")).toHaveText(["*", "😀", "石"]);
  await expect(page.locator("#verdict")).toContainText("line 2: expected a value");
  await editor(page).fill("move to n - 1 / (n - 2)\nstart 2");
  await expect(page.locator("#verdict")).toContainText("division by zero");
});

test("the editor completes, explains and judges", async ({ page }) => {
  await page.goto(link({ rules: "" }));
  await editor(page).pressSequentially("take-fr");
  await page.getByRole("option", { name: "take-from-set" }).click();
  await page.keyboard.insertText(" squares\nexpect loses(2)");
  await expect(page.locator("[data-remark]")).toHaveAttribute("data-remark", "holds");
  await page.locator(".role-built_in").first().hover();
  await expect(page.locator(".explanation")).toContainText("0, 1, 4, 9");
});

test("long work shows progress, and can be stopped", async ({ page }) => {
  await page.goto(link({ rules: "octal 0.007", position: "1e8" }));
  await expect(page.locator("#busy")).toContainText(/\d heaps/);
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.locator("#verdict")).toContainText("Stopped");
  await page.getByLabel("Position").fill("3");
  await expect(page.locator("#verdict")).toContainText("3: the first player wins");
});

test("a crashed worker or too large a job loses no text", async ({ page }) => {
  await page.goto(
    link({
      rules: "game g(a, b) { move to (a - 1, b); move to (b, a - 2) if b < a }",
      ranges: "0..1e6 0..1e6",
    }),
  );
  await expect(page.locator("#table")).toContainText("error");
  for (const worker of page.workers()) {
    await worker.evaluate(
      () => (TextEncoder.prototype.encodeInto = TextDecoder.prototype.decode = null),
    );
  }
  await editor(page).fill("take-any\nstart 5");
  await expect(page.locator("#verdict")).toContainText("Your rules are safe");
  await expect(editor(page)).toContainText("start 5");
});

test("a link carries everything, and a stranger's markup stays text", async ({ page, context }) => {
  const markup = "<img src=x onerror=alert(1)></svg><script>alert(1)</script>";
  const rules = `# ${markup}\ngraph g { "${markup}" -> b }\nstart "${markup}"\njudge { print "${markup}" }`;
  page.on("dialog", (dialog) => expect.soft(dialog.message()).toBeUndefined());
  await page.goto(link({ rules, input: " ", tab: "why" }));
  await expect(page.locator("#verdict")).toContainText(markup);
  await expect(page.locator("#graph img")).not.toHaveJSProperty("naturalWidth", 0);
  await tab(page, "Play");
  await expect(page.locator("#match")).toContainText(markup);
  await expect(page.locator("main script, main img[src=x]")).toHaveCount(0);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByLabel("Last move loses").check();
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  const shared = await page.evaluate(() => navigator.clipboard.readText());
  const other = await (await context.browser().newContext()).newPage();
  await other.goto(shared);
  await expect(other.locator("#verdict")).toContainText("the second player wins");
});

test("heaps are played by their stones, with the keyboard too", async ({ page }) => {
  await page.goto(link({ rules: "take-any\nstart 1 and 3", tab: "play" }));
  await page.locator(".heap").nth(1).locator(".spot").nth(1).click();
  await expect(page.locator("#match")).toContainText("You play 3 -> 1");
  await page.locator(".spot").press("Enter");
  await expect(page.locator("#match")).toContainText("You win!");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.locator(".spot")).toHaveCount(1);
});

test("a board is played by its cells, a graph by its vertices, and the rest from a list", async ({
  page,
}) => {
  await page.goto(link({ rules: "", tab: "play" }));
  await page.getByLabel("Examples").selectOption("cram");
  await page.getByLabel("Position").fill("2x2");
  await expect(page.locator(".spot")).toHaveCount(4);
  await page.locator(".spot").nth(0).click();
  await page.locator(".spot").nth(1).click();
  await expect(page.locator("#match")).toContainText("grundy wins.");

  await page.getByLabel("Examples").selectOption("node_kayles");
  await page.getByLabel("Position").fill("0-1,1-2");
  await expect(page.locator(".spot")).toHaveCount(3);
  await page.locator(".spot").nth(1).click();
  await expect(page.locator("#match")).toContainText("You win!");

  await page.getByLabel("Examples").selectOption("wythoff");
  await page.getByLabel("Position").fill("2 2");
  await page.getByRole("button", { name: "(2, 2) -> (0, 0)" }).click();
  await expect(page.locator("#match")).toContainText("You win!");
});

test("a half-chosen move survives a change of the window's width", async ({ page }) => {
  const rules = 'game cram(b: board) { take cells for cells in placings(b, "##") }';
  await page.goto(link({ rules, position: "2x2", tab: "play" }));
  await page.locator(".spot").nth(0).click();
  const verdict = await page.locator("#verdict pre").elementHandle();
  await page.setViewportSize({ width: 1000, height: 720 });
  await expect.poll(() => verdict.evaluate((shown) => shown.isConnected)).toBe(false);
  await expect(page.locator("#match")).toHaveAttribute("aria-busy", "false");
  await expect(page.locator(".spot").nth(0)).toHaveAttribute("aria-pressed", "true");
  await page.locator(".spot").nth(1).click();
  await expect(page.locator("#match")).toContainText("grundy wins.");
});

test("the first answers use the page's width, as later ones do", async ({ page }) => {
  await page.goto(link({ rules: "take-any", position: "1", ranges: "0..99" }));
  const first = await page.locator("#table pre").textContent();
  await page.getByLabel("Position").fill("2");
  await expect(page.locator("#verdict")).toContainText("2: the first player wins");
  await expect(page.locator("#table")).toHaveAttribute("aria-busy", "false");
  expect(await page.locator("#table pre").textContent()).toBe(first);
});

test("a judge's problem is run, and written as a program", async ({ page }) => {
  await page.goto("./");
  await page.getByLabel("Examples").selectOption("judges/acwing_893");
  await page.getByLabel("Input").fill("2\n2 5\n3\n2 4 7");
  await expect(page.locator("#output pre")).toHaveText("Yes");
  await tab(page, "Code");
  await expect(page.locator("#program pre")).toContainText("int main()");
  await page.getByLabel("Language").selectOption("python");
  await expect(page.locator("#program pre")).toContainText("def ");
});

test("a Chinese phone gets its language, and no view is wider than it", async ({
  browser,
  baseURL,
}) => {
  const phone = {
    baseURL,
    locale: "zh-CN",
    colorScheme: "dark",
    viewport: { width: 375, height: 700 },
  };
  const page = await (await browser.newContext(phone)).newPage();
  await page.goto("./");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  for (const name of ["SG 值", "原因", "对弈", "代码", "评测"]) {
    await tab(page, name);
    await expect(page.locator("[role=tabpanel]:visible .slot").last()).toHaveAttribute(
      "aria-busy",
      "false",
    );
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  }
});

// The page of `argkin prune --html`, used as a person uses it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const ODD_IDS = ['<b>&"', "</script><img src=x onerror=alert(1)>", "<!--é"];
const folder = mkdtempSync(join(tmpdir(), "argkin-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const argkin = (line) => execFileSync(process.env.ARGKIN, [...line.split(" "), "--quiet"], { cwd: folder });
const text = (name) => readFileSync(join(folder, name), "utf8");

/** Opens a page offline. The test fails if the page asks for anything, complains or opens a dialog. */
async function open(t, name) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 800 } });
  const [url, faults] = [pathToFileURL(join(folder, name)).href, []];
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

function openFamily(t) {
  const [child, mother, father] = ODD_IDS;
  const pairs = [[child, mother, 0.25], [child, father, 0.25], ["ann", "bo", 0.125], ["bo", "cy", 0.0625], ["di", "ed", 0]];
  writeFileSync(join(folder, "pairs.txt"), pairs.map((pair) => `${pair.join("\t")}\n`).join(""));
  argkin("prune pairs.txt --degree 2 --scale kinship -o family --html family.html");
  return open(t, "family.html");
}

/** Searches for an ID, which brings it to the middle of the canvas, and returns that point. */
async function goTo(page, id) {
  await page.getByLabel("Find an ID").fill(id);
  await page.keyboard.press("Enter");
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

async function tooltipAt(page, x, y) {
  await page.mouse.move(x, y);
  const tooltip = page.locator("#tooltip");
  return (await tooltip.isVisible()) ? tooltip.textContent() : "";
}

/** The colour that is drawn at the middle of the canvas. */
function middleColour(page) {
  return page.locator("canvas").evaluate(async (canvas) => {
    await new Promise(requestAnimationFrame);
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy.drawImage(canvas, -canvas.width / 2, -canvas.height / 2);
    return copy.getImageData(0, 0, 1, 1).data.slice(0, 3).join();
  });
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return readFileSync(await download.path(), "utf8");
}

test("IDs stay text in the matches, the details and the tooltip", async (t) => {
  const page = await openFamily(t);
  for (const id of ODD_IDS) {
    const { x, y } = await goTo(page, id);
    assert.equal(await page.locator("#matches button").textContent(), id);
    assert.equal(await page.locator("#details h2").textContent(), id);
    assert.equal((await tooltipAt(page, x, y)).split("\n")[0], id);
  }
  assert.equal(await page.locator("b, img").count(), 0);
  await goTo(page, "nobody");
  assert.equal(await page.locator("#matches").textContent(), "No ID matches");
});

test("those kept and removed are marked, and relatives lead to each other", async (t) => {
  const page = await openFamily(t);
  const { x, y } = await goTo(page, ODD_IDS[0]);
  assert.match(await tooltipAt(page, x, y), /Removed, with 2 relatives \(2 kept\)\nRepresentative of family F1, of 3/);
  assert.equal(await middleColour(page), "230,159,0");
  await page.getByRole("button", { name: `${ODD_IDS[1]}: 0.25` }).click();
  assert.equal(await middleColour(page), "0,114,178");
  assert.match(await page.locator("#details").textContent(), /Kept, with 1 relative/);
});

test("dragging pans, and the wheel and buttons zoom", async (t) => {
  const page = await openFamily(t);
  const { x, y } = await goTo(page, "di");
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 100, y + 25, { steps: 3 });
  await page.mouse.up();
  assert.equal(await tooltipAt(page, x, y), "");
  assert.match(await tooltipAt(page, x + 100, y + 25), /^di\n/);
  await page.getByRole("button", { name: "Zoom in" }).click();
  assert.match(await tooltipAt(page, x + 200, y + 50), /^di\n/);
  assert.equal(await tooltipAt(page, x, y), "");
  await page.mouse.wheel(0, 300);
  await middleColour(page);
  assert.match(await tooltipAt(page, x + 100, y + 25), /^di\n/);
  await page.mouse.click(x + 160, y + 25);
  assert.equal(await page.locator("#details h2").textContent(), "ed");
});

test("each cutoff's downloads are the command's lists", async (t) => {
  const page = await openFamily(t);
  assert.match(await page.getByRole("status").textContent(), /Kept 6 of 8, which is proven optimal. 3 related pairs in 2 families/);
  for (const cutoff of ["0.0442", "0.0884", "0.1768", "0.3536"]) {
    argkin(`prune pairs.txt --cutoff ${cutoff} -o single`);
    await page.getByLabel("Related at").selectOption(cutoff);
    assert.equal(await downloaded(page, "Download kept"), text("single.keep"));
    assert.equal(await downloaded(page, "Download removed"), text("single.remove"));
  }
});

test("30,000 people can be searched and inspected", async (t) => {
  argkin("sim pedigree --generations 3 --size 10000 --unrelated 0.3 --seed 1 -o large.fam");
  argkin("prune large.fam --degree 2 -o large --html large.html --html-cutoffs 0.4");
  const page = await open(t, "large.html");
  const kept = JSON.parse(text("large.json")).kept.toLocaleString("en");
  assert.match(await page.getByRole("status").textContent(), new RegExp(`Kept ${kept} of 30,000`));
  const [, iid, family] = text("large.families.tsv").split("\n")[15000].split("\t");
  const { x, y } = await goTo(page, iid);
  assert.match(await tooltipAt(page, x, y), new RegExp(`${iid}\n.*\n.* family ${family},`));
  assert.equal(await downloaded(page, "Download kept"), text("large.keep"));
});

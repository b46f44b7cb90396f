// Drives the built studio in Chromium, through its controls alone.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { serveStudio } from "../../../js/dist/server/server.js";

const PATIENCE_MS = 60_000;

class StudioPage {
  constructor(page) {
    this.page = page;
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** A control of the inspector. */
  field(name, role = "textbox") {
    return this.page.getByRole("complementary", { name: "Inspector" }).getByRole(role, { name, exact: true });
  }

  /** Waits until no file is loading, and the result is drawn. */
  async settle() {
    await this.page.waitForSelector("body[aria-busy=false]");
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  async reload() {
    await this.page.reload();
    await this.settle();
    await this.seek(0);
  }

  /** `entry` is one of the Open menu's. */
  async open(entry, files) {
    await this.button("Open").click();
    const [chooser] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      this.page.getByRole("button", { name: `${entry}…` }).click(),
    ]);
    await chooser.setFiles(files);
    await this.settle();
  }

  /** Files or folders, as from a file manager. */
  async drop(files) {
    const session = await this.page.context().newCDPSession(this.page);
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", {
        type,
        x: 500,
        y: 300,
        data: { items: [], files, dragOperationsMask: 1 },
      });
    }
    await this.settle();
  }

  async choose(label, option) {
    await this.page.getByRole("combobox", { name: label, exact: true }).selectOption({ label: option });
    await this.settle();
  }

  async select(tab, name) {
    await this.page.getByRole("tab", { name: tab }).click();
    await this.page.getByRole("listbox").getByTitle(name, { exact: true }).first().click();
  }

  /** Pauses there. */
  async seek(seconds) {
    await this.page.getByRole("spinbutton", { name: "Time" }).fill(String(seconds));
  }

  /** Drags a parameter's slider to a share of its length, and gives the number that it then shows. */
  async slide(name, share) {
    const slider = this.field(name).locator("xpath=preceding-sibling::*");
    await slider.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await slider.boundingBox();
    await this.drag([x + width / 2, y + height / 2], [x + width * share, y + height / 2]);
    return Number(await this.field(name).inputValue());
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 2 });
    await this.page.mouse.up();
  }

  /** The selected bone, and where three.js drew it. */
  async drawn() {
    await this.settle();
    const [bone, position] = await this.page.locator(".readout > *").allTextContents();
    return { bone, position: position.split(",").map(parseFloat) };
  }

  /** Downloads a format into a folder, and gives the file's path. */
  async export(format, folder) {
    await this.button("Export").click();
    await this.page.getByRole("radio", { name: new RegExp(`^${format}`) }).check();
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button("Download").click()]);
    const file = path.join(folder, download.suggestedFilename());
    fs.copyFileSync(await download.path(), file);
    return file;
  }
}

/** Serves `given`, runs `job` on a fresh page, and fails on any console error or request to another host. */
export async function inStudio(browser, given, job) {
  const server = await serveStudio({ given, port: 0 });
  // Few pixels, as WebGL runs in software.
  const context = await browser.newContext({ viewport: { width: 1000, height: 600 }, deviceScaleFactor: 0.5 });
  try {
    const page = await context.newPage();
    const faults = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on(
      "request",
      (request) =>
        /^(blob:|data:)/.test(request.url()) || request.url().startsWith(server.url) || faults.push(request.url()),
    );
    await page.goto(server.url);
    const studio = new StudioPage(page);
    await studio.settle();
    await job(studio).catch((error) => {
      error.message += faults.map((fault) => `\n${fault}`).join("");
      throw error;
    });
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
    await server.close();
  }
}

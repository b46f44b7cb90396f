// The clock, and each control as a hand or a keyboard works it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { distance, scratch, simulate, slow, write } from "../support/cli.mjs";
import { inStudio, readJson, skeleton } from "../support/studio.mjs";

const at = scratch();

function serve(gltf, groups, colliders) {
  const model = { role: "model", name: write(at("model.gltf"), gltf) };
  return groups
    ? [model, { role: "physics", name: write(at("rig.json"), { version: 1, groups, colliders }) }]
    : [model];
}
const abc = skeleton(["a", "b", "c"]);
const exported = async (studio) => readJson(await studio.export("Rig file", at()));
const card = (studio, solver) => studio.page.getByRole("button", { name: new RegExp(`^${solver}`) });
const focused = (page) =>
  page.evaluate(() => document.activeElement.closest("aside") && document.activeElement.textContent);

/** The middle of one of the view's panes. The model's own is a little below that. */
async function paneOf({ page }, share = 0.5) {
  const { x, y, width, height } = await page.getByRole("application").boundingBox();
  return { x: x + width * share, y: (down) => y + height * down };
}

test("after the clip has looped, an edit, a step or a drag does not take the character back", () => {
  const given = serve(abc, [{ model: "spring", root: "b" }], [{ shape: "sphere", bone: "b", radius: 0.01 }]);
  return inStudio(given, async (studio) => {
    const { page } = studio;
    const time = page.getByRole("spinbutton", { name: "Time" });
    await studio.choose("Motion", "Walk");
    await studio.seek(3.95);
    await studio.button("Play").click();
    await page.waitForFunction(() => Number(document.querySelector("[aria-label=Time]").value) > 4.1);
    await studio.button("Pause").click();
    const paused = await studio.drawn();
    const seconds = Math.round((await time.inputValue()) * 60) / 60;
    const frames = simulate(given[0].name, "--physics", given[1].name, "--motion", "walk", "--seconds", seconds + 0.1);
    assert.ok(distance(paused.position, frames[Math.round(seconds * 60)].bones.get("c").position) < 1e-4);
    // Each step must be drawn. That centres the camera, which trails a walker, so that the drag below finds its arrow.
    for (const key of [".", ","]) {
      await page.keyboard.press(key);
      await studio.settle();
    }
    assert.deepEqual(await studio.drawn(), paused);
    await studio.field("Drag").fill("0.45");
    assert.ok(distance((await studio.drawn()).position, paused.position) < 0.1);

    await studio.select("Colliders", "b");
    await studio.settle();
    const { x, y } = await paneOf(studio);
    await page.mouse.move(x, y(0.68) - 25);
    await studio.drag([x, y(0.68) - 24], [x, y(0.68) - 39]);
    const moved = Math.hypot(...(await exported(studio)).colliders[0].offset);
    assert.ok(moved > 0.005 && moved < 0.1, `15 px moved it ${moved} m`);
  });
});

test("numbers, undo in a text box, Time, and errors that go when they are put right", slow, () =>
  inStudio(serve(abc, [{ model: "spring", root: "a" }], [{ shape: "plane", layers: ["floor"] }]), async (studio) => {
    const { page } = studio;
    const time = page.getByRole("spinbutton", { name: "Time" });
    await studio.button("Long hair").click();
    assert.equal(await studio.chosen("Center"), "None", "only Decentraland's target takes a preset's center");
    await studio.field("Drag").selectText();
    await page.keyboard.type("0,25");
    await page.getByRole("tab", { name: "Bones" }).click();
    await page.getByRole("searchbox").pressSequentially("b");
    await page.keyboard.press("Control+z");
    assert.equal(await page.getByRole("searchbox").inputValue(), "");
    assert.equal((await exported(studio)).groups[0].drag, 0.25);

    for (const [typed, shown] of [
      ["1,5", "1.50"],
      ["-3", "0.00"],
      ["999", "28.00"],
    ]) {
      await time.fill(typed);
      await time.press("Enter");
      assert.equal(await time.inputValue(), shown);
    }
    await studio.button("Play").click();
    for (let i = 0; i < 4; i++) await page.keyboard.press("Tab");
    await studio.button("Pause").click();

    await page.locator(".finding").getByText("collider 1 (a plane").waitFor();
    await studio.select("Colliders", "Model space");
    assert.deepEqual(await page.locator(".list small").allTextContents(), ["plane 1"]);
    await studio.field("Normal Y").fill("0");
    assert.deepEqual(await studio.alerts(), ["normal is zero; give a direction, such as [0, 0, 1]"]);
    await studio.field("Normal X").fill("1");
    assert.deepEqual(await studio.alerts(), []);
    await studio.open("Physics", write(at("bad.json"), { version: 1, groups: [{ model: "spring", root: "nobody" }] }));
    assert.match((await studio.alerts()).join(), /has no bone "nobody"$/);
  }));

test("double clicks, focus and Leave out, as chains come and go", slow, () => {
  const groups = [
    { model: "spring", root: "a", ignoreList: ["c"] },
    { model: "spring", root: "c" },
  ];
  return inStudio(serve(skeleton(["a", "b", "c", "d"]), groups), async (studio) => {
    const { page } = studio;
    await studio.button("Remove this chain").dblclick();
    assert.deepEqual(await studio.listed("Chains"), ["c"]);
    await studio.button("Remove this chain").press("Enter");
    assert.equal(await focused(page), "Nothing swings yet");

    await studio.select("Bones", "a");
    await card(studio, "Spring").dblclick();
    assert.equal(await focused(page), "a");
    await studio.field("Leave out", "combobox").focus();
    for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
    assert.equal((await studio.drawn()).bone, "d");
    await page.keyboard.press("Enter");
    const [{ ignoreList, stiffness, gravityPower }] = (await exported(studio)).groups;
    assert.deepEqual([ignoreList, stiffness, gravityPower], [["c"], 2, 0]);
  });
});

test("a curve's keys: above 1, double clicks, and one undo step each", slow, () => {
  const curve = [
    [0, 2],
    [1, 1],
  ];
  return inStudio(serve(abc, [{ model: "verlet", root: "a", mass: { scale: 0.01, curve } }]), async (studio) => {
    const { page } = studio;
    const plot = page.getByRole("group", { name: "Mass curve" });
    const values = () => plot.getByRole("slider").evaluateAll((keys) => keys.map((key) => Number(key.ariaValueNow)));
    await plot.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await plot.getByRole("slider").first().boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + height / 2 + 8, { steps: 8 });
    await page.mouse.up();
    const [dragged] = await values();
    assert.ok(dragged > 1.6 && dragged < 1.9, `8 px of about 64 took it from 2 to ${dragged}`);

    const box = await plot.boundingBox();
    await page.mouse.dblclick(box.x + box.width - 9, box.y + box.height - 6);
    await page.mouse.dblclick(box.x + box.width / 2, box.y + box.height - 12);
    assert.equal((await values()).length, 3, "a double click on empty space adds a key, and removes none");
    await plot.getByRole("slider").nth(1).dblclick();
    assert.deepEqual(await values(), [dragged, 1]);

    await plot.getByRole("slider").last().focus();
    for (const key of ["ArrowDown", "Enter", "Control+z"]) await page.keyboard.press(key);
    await studio.settle();
    assert.deepEqual(await values(), [dragged, 0.95]);
  });
});

test("new colliders and chains fit a model in centimetres, and meet each other", slow, () => {
  const gltf = skeleton(["a", "b", "c"], 40);
  gltf.nodes[0].translation = [0, 150, 0];
  return inStudio(serve(gltf), async (studio) => {
    const { page } = studio;
    await studio.select("Bones", "a");
    await studio.button("Capsule").click();
    await studio.button("Compare").click();
    await studio.settle();
    // The capsule's tail is at "b", in the right-hand pane.
    const { x, y } = await paneOf(studio, 0.75);
    const onB = y(0.5 + 0.18 * Math.min(1, (1.15 * (x - (await paneOf(studio)).x) * 2) / (y(1) - y(0))));
    await page.mouse.move(x, onB - 13);
    await studio.drag([x, onB - 12], [x, onB - 22]);
    await studio.select("Bones", "b");
    await card(studio, "Verlet").click();
    const { colliders, groups, settings } = await exported(studio);
    const [{ radius, offset, tail }] = colliders;
    assert.deepEqual([radius, offset, tail[0], tail[2]], [6, [0, 0, 0], 0, 0]);
    assert.ok(tail[1] > -39 && tail[1] < -20, `the tail's own arrow lifts it from -40 to ${tail[1]}`);
    const [{ constantAcceleration, collision, collisionLayers }] = groups;
    assert.deepEqual([constantAcceleration, collision, collisionLayers], [[0, -981, 0], 2, ["default"]]);
    assert.equal(settings.teleportSpeed, 8000);
  });
});

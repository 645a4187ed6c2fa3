import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsChromium } from '../support/browser/chromium.js';
import { DESKTOP, openDemo, PHONE, pressKeys, statusOf } from '../support/browser/demo.js';
import { coloursOn } from '../support/browser/pixels.js';

const AGENT_COLOUR = '#5b2a86';
const PATH_COLOUR = '#1c4fa1';

/** Places in the opening view, as shares of the canvas's width and height. */
const UPPER_FLOOR = { across: 0.58, down: 0.22 };
const RAMP = { across: 0.33, down: 0.31 };
const MUD = { across: 0.57, down: 0.55 };
const SKY = { across: 0.1, down: 0.1 };

/** With reduced motion the agent takes all of its steps at once, so there is nothing to wait for. */
async function openStill(context, options = DESKTOP) {
  const page = await openDemo(context, 'navmesh.html', { ...options, reducedMotion: 'reduce' });
  await page.getByText('Arrived').waitFor();
  return page;
}

async function onScreen(page, { across, down }) {
  const box = await page.locator('canvas').boundingBox();
  return { x: box.x + across * box.width, y: box.y + down * box.height };
}

async function click(page, place) {
  const { x, y } = await onScreen(page, place);
  await page.mouse.click(x, y);
}

async function assertAgentAt(page, place) {
  const agent = (await coloursOn(page)).get(AGENT_COLOUR);
  const { x, y } = await onScreen(page, place);
  // The middle of its body is a little above its feet.
  assert.ok(Math.hypot(agent.x - x, agent.y - y) < 30, `it is at ${agent.x}, ${agent.y}`);
}

async function figuresOf(page) {
  const [, length, cost] = (await statusOf(page)).match(/([\d.]+) m · cost ([\d.]+)/);
  return { length: Number(length), cost: Number(cost) };
}

test('the agent walks, jumps and arrives', needsChromium, async (context) => {
  const page = await openDemo(context);
  // A poll could miss the jump, so the page keeps all that it says.
  await page.addInitScript(() => {
    window.said = new Set();
    const note = () => window.said.add(document.querySelector('#explanation')?.textContent);
    new MutationObserver(note).observe(document, { childList: true, subtree: true });
  });
  await page.getByRole('link', { name: 'Navmesh' }).click();
  await page.getByText('Arrived').waitFor();
  assert.deepEqual(await page.evaluate(() => [...window.said].filter(Boolean)), [
    'Walking to the ground floor.',
    'Jumping down.',
    'Arrived on the ground floor.',
  ]);
  assert.ok((await coloursOn(page)).get(PATH_COLOUR).count > 500, 'the path is drawn');
});

test('a click sends the agent to the floor that was clicked', needsChromium, async (context) => {
  const page = await openStill(context);
  const opening = await statusOf(page);
  await click(page, SKY);
  assert.equal(await statusOf(page), opening);

  await click(page, UPPER_FLOOR);
  assert.match(await statusOf(page), /Arrived on the upper floor.*no jump/);
  await assertAgentAt(page, UPPER_FLOOR);
  await click(page, RAMP);
  assert.match(await statusOf(page), /Arrived on the ramp/);
  await page.locator('canvas').press('Space');
  assert.match(await statusOf(page), /Arrived on the ground floor/);

  await page.getByRole('button', { name: 'Start again' }).click();
  assert.equal(await statusOf(page), opening);
});

test('the settings change the path', needsChromium, async (context) => {
  const page = await openStill(context);
  const aroundMud = await figuresOf(page);
  assert.equal(aroundMud.cost, aroundMud.length);
  await page.getByLabel('Mud').selectOption('1');
  assert.ok((await figuresOf(page)).length < aroundMud.length);
  await page.getByLabel('Jumping').selectOption('forbidden');
  assert.match(await statusOf(page), /Arrived on the ground floor.*no jump/);
  assert.ok((await figuresOf(page)).length > aroundMud.length);

  await page.getByLabel('Mud').selectOption('5');
  await click(page, MUD);
  const intoMud = await figuresOf(page);
  assert.ok(intoMud.cost > intoMud.length + 4);
  await page.getByLabel('Mud').selectOption('wall');
  assert.match(await statusOf(page), /No path.*the mud counts as a wall.*Status off-mesh/);
  assert.equal((await coloursOn(page)).get(PATH_COLOUR), undefined);
});

test('on a phone, the level fits and a tap sends the agent', needsChromium, async (context) => {
  const page = await openStill(context, PHONE);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  const { x, y } = await onScreen(page, UPPER_FLOOR);
  await page.touchscreen.tap(x, y);
  await page.getByText('Arrived on the upper floor').waitFor();
  await assertAgentAt(page, UPPER_FLOOR);
});

test('a crowd gathers where the agent is sent', needsChromium, async (context) => {
  const page = await openStill(context);
  // They are lit, so they come in many shades of one hue.
  const isPerson = (colour) => {
    const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
    return green > 2 * red + 20 && Math.abs(green - blue) < 4;
  };
  const people = async () => [...(await coloursOn(page))].filter(([colour]) => isPerson(colour));
  assert.equal((await people()).length, 0);
  await page.getByLabel('Crowd').selectOption('follows');
  await click(page, UPPER_FLOOR);
  const goal = await onScreen(page, UPPER_FLOOR);
  const meanGap = async () => {
    const patches = (await people()).map(([, patch]) => patch);
    const mean = (axis) =>
      patches.reduce((sum, patch) => sum + patch.count * patch[axis], 0) /
      patches.reduce((sum, patch) => sum + patch.count, 0);
    return Math.hypot(mean('x') - goal.x, mean('y') - goal.y);
  };
  const [first, deadline] = [await meanGap(), Date.now() + 90_000];
  assert.ok(first > 80, `they start ${first} pixels away`);
  while ((await meanGap()) > 0.6 * first) assert.ok(Date.now() < deadline, 'they did not come');
});

test('the keyboard sends the agent anywhere', needsChromium, async (context) => {
  const page = await openStill(context);
  await page.locator('canvas').focus();
  await pressKeys(page, 'ArrowRight', 5, 'ArrowUp', 14, 'Enter');
  assert.match(await statusOf(page), /Arrived on the upper floor/);
  await assertAgentAt(page, UPPER_FLOOR);
});

test('each failure is given its own cause', needsChromium, async (context) => {
  const page = await openStill(context);
  await click(page, UPPER_FLOOR);
  await page.getByRole('combobox', { name: 'Ramp' }).selectOption('closed');
  assert.match(await statusOf(page), /No path\. There would be one, but the ramp is closed\./);
  await page.getByRole('button', { name: 'Start again' }).click();
  assert.match(await statusOf(page), /Arrived on the ground floor/);
  await page.getByLabel('Jumping').selectOption('forbidden');
  assert.match(await statusOf(page), /No path.*but (jumping is forbidden|the ramp is closed)\./);
});

// What each example is there to show. Most frames are run with no view, which spares the software GPU.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { samplesFolder } from '@tickwork/testing/samples';
import { expect, test } from 'vitest';
import { useSite } from './harness.js';

const site = useSite();
/** With room for the viewer's controls. */
const TALL = { viewport: { width: 420, height: 700 } };

function runUnseen({ page }, frames, rate = 60) {
  return page.evaluate(
    ([count, seconds]) => {
      const { app } = playground;
      app.start();
      // An application that has never had a view warns of that, and the message would cover the canvas.
      if (app.time.frame === 0) app.step(0);
      const views = app.views.splice(0);
      for (let frame = 0; frame < count; frame++) app.step(seconds);
      app.stop();
      app.views.push(...views);
    },
    [frames, 1 / rate],
  );
}

async function choose(visit, name, option) {
  await visit.page.getByRole('combobox', { name }).selectOption(option);
  await visit.settle();
}

async function draw(visit) {
  await visit.step();
  return visit.look();
}

test('the tower stands through a drag, falls to a click, is rebuilt, and shows its colliders', async () => {
  const visit = await site.open('example=tower');
  const { page } = visit;
  const height = () => page.evaluate(() => Math.max(...playground.app.scene.find('bricks').children.map(({ y }) => y)));
  const box = await page.locator('canvas').boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height * 0.6];
  await page.mouse.move(x - 10, y);
  await page.mouse.down();
  await page.mouse.move(x, y);
  await page.mouse.up();
  await runUnseen(visit, 240);
  expect(await height()).toBeGreaterThan(6.8);

  await page.mouse.click(x, y);
  await runUnseen(visit, 420);
  expect(await height()).toBeLessThan(3.5);

  await page.getByRole('button', { name: 'Rebuild' }).click();
  await runUnseen(visit, 2);
  expect(await height()).toBeGreaterThan(6.8);
  const plain = await draw(visit);
  await page.getByRole('switch', { name: 'Colliders' }).check();
  expect((await draw(visit)).differenceFrom(plain)).toBeGreaterThan(0.02);
  await visit.expectNoErrors();
});

test('between two steps, only the interpolated half of the picture moves', async () => {
  const visit = await site.open('example=interpolation');
  const alpha = await visit.page.evaluate(() => playground.app.time.interpolationAlpha);
  await runUnseen(visit, 1, 1 / (0.21 - alpha / 10));
  const before = await draw(visit);
  await visit.step(0.08);
  const after = await visit.look();
  const changeIn = (half) =>
    after.share(
      (pixel, index) =>
        Math.floor(((index % after.width) / after.width) * 2) === half && `${pixel}` !== `${before.pixels[index]}`,
    );
  expect(changeIn(0)).toBe(0);
  expect(changeIn(1)).toBeGreaterThan(0.005);
  await visit.expectNoErrors();
});

test('a replay with a click in it reaches the recorded checksum, at another frame rate and by scrubbing', async () => {
  const visit = await site.open('example=replay');
  const { page } = visit;
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  async function recordAndPlay(duringRecording) {
    await press('Record');
    await runUnseen(visit, 30);
    await duringRecording();
    await runUnseen(visit, 70);
    await press('Play');
    await runUnseen(visit, 30, 14);
    expect(await visit.status()).toMatch(/^[0-9a-f]{8} matches the recording$/);
    return visit.status();
  }
  const untouched = await recordAndPlay(() => {});
  const blasted = await recordAndPlay(() => page.locator('canvas').click());
  expect(blasted).not.toBe(untouched);

  async function scrub(percent) {
    await page.getByRole('slider', { name: 'Scrub' }).fill(percent);
    await runUnseen(visit, 2);
    return visit.status();
  }
  const halfway = await scrub('50');
  expect(halfway).toMatch(/at step 50 of 100$/);
  expect(await scrub('100')).toBe(blasted);
  expect(await scrub('10')).toMatch(/at step 10 of/);
  expect(await scrub('50')).toBe(halfway);
  expect(await visit.messages()).toEqual([]);
  await visit.expectNoErrors();
});

test('each robot of the crowd has a pose of its own, and all take a few draws', async () => {
  const visit = await site.open('example=crowd&robots=50');
  expect((await visit.step(0.1)).drawCalls).toBeLessThanOrEqual(6);
  const keyTurns = await visit.page.evaluate(() =>
    playground.app.scene.findAll(({ name }) => name === 'key').map((key) => `${key.getRotation()}`),
  );
  expect(new Set(keyTurns).size).toBe(50);
  await visit.expectNoErrors();
});

test.skipIf(!samplesFolder)('the viewer plays the chosen clip of a dropped character, and none', async () => {
  const visit = await site.open('model=Robot&environment=(none)&shadows=false', TALL);
  await visit.drop(join(samplesFolder, 'kaykit/Knight.glb'));
  const read = () =>
    visit.page.evaluate(() => {
      const knight = playground.app.scene.find((node) => node.variants);
      return { clip: knight.animation.current?.clip.name, leg: knight.find('upperleg.l').getRotation() };
    });
  await choose(visit, 'Clip', 'Running_A');
  const first = await read();
  expect(first.clip).toBe('Running_A');
  const picture = await draw(visit);
  await visit.step(0.25);
  expect((await read()).leg).not.toEqual(first.leg);
  expect((await visit.look()).differenceFrom(picture)).toBeGreaterThan(0.01);

  await choose(visit, 'Clip', '(none)');
  await runUnseen(visit, 1);
  const resting = await read();
  await runUnseen(visit, 10);
  expect(await read()).toEqual(resting);
  await visit.expectNoErrors();
});

test("the viewer's variant, shadows, panorama, sky and exposure show, and survive a change of backend", async () => {
  const visit = await site.open('backend=webgpu&model=Robot&motion=false&environment=(none)', TALL);
  const { page } = visit;
  const isMostly = (channel) => (pixel) => pixel.every((value, at) => at === channel || pixel[channel] > value + 40);
  expect((await draw(visit)).share(isMostly(0))).toBeGreaterThan(0.01);
  await choose(visit, 'Variant', 'Blue');
  const blue = await draw(visit);
  expect(blue.share(isMostly(2))).toBeGreaterThan(0.01);
  await page.getByRole('switch', { name: 'Shadows' }).uncheck();
  expect((await draw(visit)).differenceFrom(blue)).toBeGreaterThan(0);

  const panorama = join(site.folder, 'green.hdr');
  const texels = Buffer.from(Array.from({ length: 8 }, () => [8, 128, 8, 127]).flat());
  writeFileSync(panorama, Buffer.concat([Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n'), texels]));
  await visit.drop(panorama);
  await page.getByRole('switch', { name: 'Sky' }).check();
  const green = await draw(visit);
  expect(green.share(isMostly(1))).toBeGreaterThan(0.8);
  await page.getByRole('slider', { name: 'Exposure' }).fill('1');
  const brighter = await draw(visit);
  expect(brighter.pixels[0][1]).toBeGreaterThan(green.pixels[0][1] + 30);

  await visit.chooseBackend('WebGL2');
  expect((await draw(visit)).differenceFrom(brighter)).toBeLessThan(0.01);
  expect(await visit.messages()).toEqual([]);
  await visit.expectNoErrors();
});

import { PRIORITY_OVERLAY, Scheduler, SystemRegistry } from '@tickwork/core';
import { StatsOverlay } from '@tickwork/diagnostics';
import { createFrameStats, FrameStatsRecorder } from '@tickwork/diagnostics/internal';
import { Disposable } from '@tickwork/lifetime';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';

const { time } = new Scheduler();
const MEASURED = {
  cpuFrameTime: 0.00125,
  gpuFrameTime: 0.004,
  drawCalls: 32,
  triangles: 1_234_567,
  instances: 0,
  textureMemory: 1.5 * 2 ** 20,
  bufferMemory: 512,
};
let systems: SystemRegistry;
let now: number;

beforeEach(() => {
  systems = new SystemRegistry();
  now = 1000;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
});

afterEach(() => {
  systems.destroy();
  vi.restoreAllMocks();
});

function runFrames(count, milliseconds = 25) {
  for (let frame = 0; frame < count; frame++) {
    now += milliseconds;
    systems.run('draw', time);
  }
}

/** An overlay whose clock has been started by a first frame. */
function show(options) {
  const overlay = systems.add(new StatsOverlay(options));
  runFrames(1);
  return overlay;
}

function visibleRows({ element }) {
  const terms = [...element.querySelectorAll('dt')].filter((term) => term.checkVisibility());
  return Object.fromEntries(terms.map((term) => [term.textContent, term.nextSibling.textContent]));
}

test('it shows the frame rate, times, counts and memory', () => {
  const overlay = show({ stats: { ...createFrameStats(), ...MEASURED } });
  runFrames(10);
  expect(overlay.order).toBe(PRIORITY_OVERLAY);
  expect(visibleRows(overlay)).toEqual({
    FPS: '40',
    CPU: '1.25 ms',
    GPU: '4.00 ms',
    Draws: '32',
    Triangles: '1,234,567',
    Instances: '0',
    Textures: '1.5 MiB',
    Buffers: '512 B',
  });
});

test('NaN is a dash, and physics appears once it is measured', () => {
  const stats = createFrameStats();
  const overlay = show({ stats });
  runFrames(10);
  expect(Object.values(visibleRows(overlay))).toEqual(['40', ...Array(7).fill('–')]);
  Object.assign(stats, { physicsStepTime: 0.002, activeBodies: 0, contacts: 9 });
  runFrames(10);
  expect(visibleRows(overlay)).toMatchObject({ Physics: '2.00 ms', Bodies: '0', Contacts: '9' });
});

test('times are the mean of the frames that measured them', () => {
  const stats = createFrameStats();
  const overlay = show({ stats });
  for (const gpuFrameTime of [0.002, NaN, 0.004, NaN, NaN]) {
    stats.gpuFrameTime = gpuFrameTime;
    runFrames(1, 50);
  }
  expect(visibleRows(overlay).GPU).toBe('3.00 ms');
});

test('the page changes only at a refresh', () => {
  const { element } = show({ stats: { ...createFrameStats(), ...MEASURED } });
  const observer = new MutationObserver(() => {});
  observer.observe(element, { subtree: true, characterData: true, childList: true, attributes: true });
  runFrames(9);
  expect(observer.takeRecords()).toHaveLength(0);
  runFrames(1);
  expect(observer.takeRecords().filter(({ type }) => type === 'characterData')).toHaveLength(8);
});

test('with null stats it shows only the frame rate, by the real clock', () => {
  const overlay = show({ stats: null });
  runFrames(1, 2000);
  expect(visibleRows(overlay)).toEqual({ FPS: '0.5' });
});

test("it sits in its parent's corner, lets the pointer through, and leaves on destroy", () => {
  const parent = document.body.appendChild(document.createElement('div'));
  Object.assign(parent.style, { position: 'fixed', left: '30px', top: '40px', width: '300px', height: '300px' });
  const { element } = show({ stats: createFrameStats(), parent });
  expect(element.getBoundingClientRect()).toMatchObject({ left: 38, top: 48 });
  expect(document.elementFromPoint(50, 60)).toBe(parent);
  systems.destroy();
  expect(parent.childNodes).toHaveLength(0);
  parent.remove();
});

test('it is styled under a content security policy that forbids inline styles and HTML strings', async () => {
  const frame = document.createElement('iframe');
  const policy = "default-src 'none'; require-trusted-types-for 'script'";
  frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${policy}">`;
  await new Promise((resolve) => document.body.appendChild(frame).addEventListener('load', resolve));
  const { element } = show({ stats: createFrameStats(), parent: frame.contentDocument.body });
  expect(frame.contentWindow.getComputedStyle(element).position).toBe('fixed');
  frame.remove();
});

test('a bad refresh interval is refused, and leaves nothing on the page', () => {
  expect(() => new StatsOverlay({ refreshInterval: 0 })).toThrow(RangeError);
  expect(document.querySelector('.tickwork-stats')).toBeNull();
});

test('the graph has a curve for each time that is measured, on a scale that fits the slowest frame', () => {
  const { element } = show({ stats: { ...createFrameStats(), cpuFrameTime: 0.02 } });
  runFrames(9, 20);
  runFrames(1, 80);
  const [interval, cpu, gpu] = [...element.querySelectorAll('polyline')].map(({ points }) =>
    [...points].map(({ y }) => Math.round(((43.5 - y) / 43) * 80)),
  );
  expect(element.querySelector('svg + span').textContent).toBe('80 ms');
  expect([interval, cpu, gpu]).toEqual([[...Array(9).fill(20), 80], Array(10).fill(20), []]);
});

async function unfold({ element }, heading) {
  const summary = [...element.querySelectorAll('summary')].find(({ textContent }) => textContent === heading);
  summary.click();
  await new Promise((resolve) => summary.parentElement.addEventListener('toggle', resolve));
  return { element: summary.parentElement };
}

test('unfolded, it lists the dearest systems first, with those of one name together', async () => {
  const recorder = new FrameStatsRecorder();
  recorder.systemTimer.follow(systems);
  for (const [name, milliseconds] of [
    ['enemy', 2],
    ['enemy', 2],
    ['fog', 1],
    ['paths', 7],
  ]) {
    systems.add({ name, update: () => (now += milliseconds) });
  }
  const section = await unfold(show({ stats: recorder.stats }), 'Systems');
  for (let frame = 0; frame < 10; frame++) {
    recorder.beginFrame();
    systems.run('update', time);
    runFrames(1, 13);
    recorder.publish(null, null);
  }
  expect(Object.entries(visibleRows(section)).slice(0, 3)).toEqual([
    ['paths', '7.00 ms'],
    ['enemy', '4.00 ms'],
    ['fog', '1.00 ms'],
  ]);
});

test('unfolded, it counts what is alive since the mark, and reports it as text', async () => {
  class Crate extends Disposable {
    name = '<b>';
    byteLength = 2048;
  }
  const info = vi.spyOn(console, 'info').mockImplementation(() => {});
  const section = await unfold(show({ stats: createFrameStats() }), 'Leaks');
  const [mark, report] = section.element.querySelectorAll('button');
  new Crate();
  runFrames(10);
  expect(visibleRows(section)).toEqual({ 'Since mark': '1 object' });
  report.click();
  expect(visibleRows(section)['Crate "<b>"']).toBe('2.0 KiB');
  expect(section.element.textContent).toContain('never held');
  expect(info.mock.calls[0][1]).toContain('stats-overlay.browser.test');
  mark.click();
  expect(visibleRows(section)).toEqual({ 'Since mark': '0 objects' });
});

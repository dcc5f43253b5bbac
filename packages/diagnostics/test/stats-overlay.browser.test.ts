import { PRIORITY_OVERLAY, Scheduler, SystemRegistry } from '@tickwork/core';
import { createFrameStats, StatsOverlay } from '@tickwork/diagnostics';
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
  expect(observer.takeRecords()).toHaveLength(8);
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

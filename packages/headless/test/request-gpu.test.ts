// The search for a driver, with a stand-in for Dawn, on a machine whose files outside one folder are hidden.
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { temporaryFolder } from './support/fixtures.js';

const machine = vi.hoisted(() => ({ folder: '', devices: [], workingDrivers: [], tried: [] }));

vi.mock('node:fs', async (importOriginal) => {
  const fs = await importOriginal();
  return {
    ...fs,
    existsSync: (path) => path.startsWith(machine.folder) && fs.existsSync(path),
    readdirSync: (path) => (path === '/dev' ? machine.devices : fs.readdirSync(path)),
  };
});

vi.mock('webgpu', () => ({
  create: () => ({
    async requestAdapter() {
      const driver = process.env.VK_ICD_FILENAMES?.replace(`${machine.folder}/`, '') ?? 'system';
      machine.tried.push(driver);
      return machine.workingDrivers.includes(driver) ? { info: { device: driver } } : null;
    },
  }),
}));

const MANIFEST = 'vk_swiftshader_icd.json';
const IN_PLAYWRIGHT = `.cache/ms-playwright/chromium-1200/chrome-linux64/${MANIFEST}`;

async function setUp(files, workingDrivers, variables = {}) {
  const folder = temporaryFolder(Object.fromEntries(files.map((path) => [path, ''])));
  Object.assign(machine, { folder, workingDrivers, tried: [], devices: ['null'] });
  vi.stubEnv('HOME', folder);
  for (const [name, path] of Object.entries(variables)) vi.stubEnv(name, join(folder, path));
  vi.resetModules();
  return (await import('../src/gpu/request-gpu.js')).requestGpu;
}

beforeEach(() => {
  const names = /^(VK_|TICKWORK_SWIFTSHADER|CHROME_BIN|PLAYWRIGHT_|PUPPETEER_|XDG_CACHE_HOME)/;
  for (const name of Object.keys(process.env)) if (names.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

describe.runIf(process.platform === 'linux')('requestGpu', () => {
  test.each([
    ['beside CHROME_BIN', `browser/${MANIFEST}`, { CHROME_BIN: 'browser/chrome' }],
    ['beside a browser on PATH', `browser/${MANIFEST}`, { PATH: 'browser' }],
    ["in Playwright's cache", IN_PLAYWRIGHT, {}],
    ["in Playwright's moved cache", `moved/chromium-1/chrome-linux/${MANIFEST}`, { PLAYWRIGHT_BROWSERS_PATH: 'moved' }],
    ["in Puppeteer's cache", `.cache/puppeteer/chrome/linux-140/chrome-linux64/${MANIFEST}`, {}],
    ['in the folder TICKWORK_SWIFTSHADER', `odd/${MANIFEST}`, { TICKWORK_SWIFTSHADER: 'odd' }],
    ['at the file TICKWORK_SWIFTSHADER', 'odd/driver.json', { TICKWORK_SWIFTSHADER: 'odd/driver.json' }],
  ])('with no GPU it finds SwiftShader %s', async (_, manifest, variables) => {
    const requestGpu = await setUp(['browser/chrome', manifest], [manifest], variables);
    expect((await requestGpu()).swiftShader).toBe(join(machine.folder, manifest));
    expect(machine.tried).toEqual([manifest]);
  });

  test('a GPU comes before SwiftShader, and is looked for once', async () => {
    const requestGpu = await setUp([IN_PLAYWRIGHT], ['system', IN_PLAYWRIGHT]);
    machine.devices = ['dri'];
    const [first, second] = await Promise.all([requestGpu(), requestGpu()]);
    expect(first).toBe(second);
    expect([first.swiftShader, machine.tried]).toEqual([null, ['system']]);
  });

  test('a driver that the user chose comes first, and the environment is left as it was', async () => {
    const requestGpu = await setUp([IN_PLAYWRIGHT], [IN_PLAYWRIGHT], { VK_ICD_FILENAMES: 'mine.json' });
    const before = { ...process.env };
    await requestGpu();
    expect(machine.tried).toEqual(['mine.json', IN_PLAYWRIGHT]);
    expect({ ...process.env }).toEqual(before);
  });

  test('with neither, it says what to install, and a later call looks again', async () => {
    const requestGpu = await setUp([], []);
    await expect(requestGpu()).rejects.toMatchObject({
      code: 'BACKEND_UNAVAILABLE',
      message: expect.stringContaining('apt-get install chromium'),
    });
    machine.workingDrivers = ['system'];
    expect((await requestGpu()).adapterInfo.device).toBe('system');
  });

  test('a SwiftShader that does not start is named, with the library that it needs', async () => {
    const requestGpu = await setUp([IN_PLAYWRIGHT], []);
    await expect(requestGpu()).rejects.toThrow(/chromium-1200.*apt-get install libvulkan1/);
  });

  test('a wrong TICKWORK_SWIFTSHADER is an error, not a hint', async () => {
    const requestGpu = await setUp([IN_PLAYWRIGHT], [IN_PLAYWRIGHT], { TICKWORK_SWIFTSHADER: 'nowhere' });
    await expect(requestGpu()).rejects.toThrow(/TICKWORK_SWIFTSHADER is ".*nowhere"/);
  });
});

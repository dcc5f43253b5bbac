// Finds or installs the browser that tests and benchmarks run in.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { chromium } from 'playwright';

// The headless shell comes first: it has no window to draw, so a page opens in a third of the time.
const PROGRAM_NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'chrome.exe',
];

const USUAL_PLACES = [
  '/usr/bin/chromium',
  '/opt/google/chrome/chrome',
  '/snap/bin/chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  ...['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA']
    .filter((variable) => process.env[variable])
    .map((variable) => join(process.env[variable], 'Google/Chrome/Application/chrome.exe')),
];

/** Keeps Chromium from calling home. */
export const QUIET_FLAGS = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** Both backends on the software GPU, with timers. With any of these missing, WebGPU loses its device on first use. */
export const SOFTWARE_GPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--enable-unsafe-swiftshader',
];

/** @returns {string | undefined} */
function findInstalled() {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const onPath = PROGRAM_NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [...onPath, ...USUAL_PLACES, chromium.executablePath()].find((path) => existsSync(path));
}

/** @returns {void} */
function install() {
  const options = { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    console.log("No Chrome or Chromium found: installing Debian's chromium-headless-shell package.");
    spawnSync('apt-get', ['update', '-qq'], options);
    spawnSync('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium-headless-shell'], options);
    if (findInstalled()) return;
  }
  console.log("No Chrome or Chromium found: downloading Playwright's Chromium.");
  const playwrightFolder = dirname(createRequire(import.meta.url).resolve('playwright/package.json'));
  spawnSync(process.execPath, [join(playwrightFolder, 'cli.js'), 'install', '--no-shell', 'chromium'], options);
}

/**
 * The path of a Chrome or Chromium, which is installed first if the machine has none.
 * @returns {string}
 */
export function requireChromium() {
  const chosen = process.env.CHROME_BIN;
  if (chosen) {
    if (existsSync(chosen)) return chosen;
    throw new Error(`CHROME_BIN is "${chosen}", but no such file exists. Correct it, or unset it to search for one.`);
  }
  if (!findInstalled()) install();
  const path = findInstalled();
  if (path) return path;
  throw new Error(
    'The browser tests need Chrome or Chromium, and none could be found or installed. Install one (on Debian: ' +
      '"sudo apt-get install chromium"), then put it on PATH or set CHROME_BIN to its executable.',
  );
}

/**
 * @param {string[]} [flags] Pass `[]` for a browser with WebGL2 and no WebGPU adapter.
 * @returns {import('playwright').LaunchOptions}
 */
export function chromiumLaunchOptions(flags = SOFTWARE_GPU_FLAGS) {
  return { executablePath: requireChromium(), args: [...QUIET_FLAGS, ...flags] };
}

/**
 * @param {string[]} [flags]
 * @returns {Promise<import('playwright').Browser>}
 */
export function launchChromium(flags) {
  return chromium.launch(chromiumLaunchOptions(flags));
}

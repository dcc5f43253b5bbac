import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { TickworkError } from '@tickwork/core';

/** The file that describes SwiftShader to Vulkan. Every Chromium-based browser has it beside its executable. */
const MANIFEST = 'vk_swiftshader_icd.json';

const BROWSER_PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];

const USUAL_FOLDERS = [
  '/usr/lib/chromium',
  '/usr/lib/chromium-browser',
  '/usr/lib64/chromium',
  '/usr/lib64/chromium-browser',
  '/opt/google/chrome',
  '/opt/microsoft/msedge',
  '/snap/chromium/current/usr/lib/chromium-browser',
];

/** Names that hold higher version numbers come first. */
export function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder).sort((first, second) => second.localeCompare(first, 'en', { numeric: true }));
  } catch {
    return [];
  }
}

function subfolders(folder: string): string[] {
  return listFolder(folder).map((name) => join(folder, name));
}

function browserFolders(): string[] {
  const { CHROME_BIN, PATH = '', PLAYWRIGHT_BROWSERS_PATH, PUPPETEER_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  const cache = XDG_CACHE_HOME || join(homedir(), '.cache');
  const onPath = PATH.split(delimiter).flatMap((folder) => BROWSER_PROGRAMS.map((name) => resolve('/', folder, name)));
  const foldersOf = (programs: string[]): string[] =>
    programs.filter((program) => existsSync(program)).map((program) => dirname(realpathSync(program)));
  return [
    ...foldersOf(CHROME_BIN ? [CHROME_BIN] : []),
    ...USUAL_FOLDERS,
    ...foldersOf(onPath),
    // chromium-1200/chrome-linux64
    ...subfolders(PLAYWRIGHT_BROWSERS_PATH || join(cache, 'ms-playwright')).flatMap(subfolders),
    // chrome/linux-140.0.0.0/chrome-linux64
    ...subfolders(PUPPETEER_CACHE_DIR || join(homedir(), '.cache', 'puppeteer'))
      .flatMap(subfolders)
      .flatMap(subfolders),
  ];
}

/** The manifest that `TICKWORK_SWIFTSHADER` names, itself or by its folder; null if that is not set. */
export function chosenSwiftShader(): string | null {
  const chosen = process.env.TICKWORK_SWIFTSHADER;
  if (!chosen) return null;
  const manifest = resolve(chosen, existsSync(chosen) && statSync(chosen).isDirectory() ? MANIFEST : '');
  if (existsSync(manifest)) return manifest;
  throw new TickworkError(
    'BACKEND_UNAVAILABLE',
    `TICKWORK_SWIFTSHADER is "${chosen}", but there is no ${manifest}. Point it at a ${MANIFEST}, or unset it.`,
  );
}

/** The manifests of the copies of SwiftShader on this machine, likeliest first. */
export function findSwiftShaders(): string[] {
  const manifests = browserFolders().map((folder) => resolve(folder, MANIFEST));
  return [...new Set(manifests)].filter((manifest) => existsSync(manifest));
}

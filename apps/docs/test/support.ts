import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { onTestFinished } from 'vitest';
import { findCodeBlocks } from '../src/code-blocks/markdown.js';
import { REPOSITORY } from '../src/repository.js';

export function codeOf(guide: string) {
  return findCodeBlocks(readFileSync(join(REPOSITORY, 'docs', guide), 'utf8')).map(({ code }) => code);
}

/** A page that closes with the test, and all that goes wrong in it. */
export async function openPage(browser, width: number, height: number) {
  const page = await browser.newPage({ viewport: { width, height } });
  onTestFinished(() => page.close());
  page.setDefaultTimeout(90_000);
  const errors: string[] = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(String(error.stack)));
  return { page, errors };
}

/** The RGB pixels that the user sees of an element. */
export async function look(page, locator) {
  const png = await page.screenshot({ clip: await locator.boundingBox() });
  const bytes = await sharp(png).removeAlpha().raw().toBuffer();
  return Array.from({ length: bytes.length / 3 }, (_, at) => [...bytes.subarray(at * 3, at * 3 + 3)]);
}

export function share(pixels: number[][], test: (pixel: number[]) => boolean) {
  return pixels.filter(test).length / pixels.length;
}

import { existsSync, readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { join } from 'node:path';
import type { Hotspot } from '../measure/plan.js';

/** Turns places in the bundles of a build folder into places in their sources, where there are source maps. */
export function traceToSources(hotspots: readonly Hotspot[], folder: string): Hotspot[] {
  const maps = new Map<string, SourceMap>();
  return hotspots.map((hotspot) => {
    const path = join(folder, `${hotspot.url.split('?')[0].split('/').slice(-2).join('/')}.map`);
    if (!maps.has(path) && existsSync(path)) maps.set(path, new SourceMap(JSON.parse(readFileSync(path, 'utf8'))));
    const place = maps.get(path)?.findEntry(hotspot.line, hotspot.column);
    if (!place || !('originalSource' in place)) return hotspot;
    const url = place.originalSource.replace(/^.*\/(?:packages|tooling|node_modules)\//, '');
    return { ...hotspot, url, line: place.originalLine, column: place.originalColumn };
  });
}

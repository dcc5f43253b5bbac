// What a page holds, as the browser and the probes see it rather than as the engine counts it.
import { installGpuProbe } from './gpu-probe.js';
import { installPageProbe } from './page-probe.js';

/**
 * Gives each document of a page the globals `gpuProbe` and `pageProbe`.
 * @param {import('playwright').Page} page
 */
export function injectProbes(page) {
  return page.addInitScript(
    `globalThis.pageProbe = (${installPageProbe})(); globalThis.gpuProbe = (${installGpuProbe})();`,
  );
}

/**
 * The bytes of the heap and of array buffers, by class. Left out are compiled code and the browser's own records, which
 * grow as V8 optimises and as the inspector watches.
 * @param {import('playwright').Page} page
 * @returns {Promise<Record<string, number>>}
 */
export async function readHeap(page) {
  const session = await page.context().newCDPSession(page);
  const chunks = [];
  session.on('HeapProfiler.addHeapSnapshotChunk', ({ chunk }) => chunks.push(chunk));
  await session.send('HeapProfiler.takeHeapSnapshot');
  await session.detach();
  const { snapshot, nodes, strings } = JSON.parse(chunks.join(''));
  const fields = snapshot.meta.node_fields;
  const [typeAt, nameAt, sizeAt] = ['type', 'name', 'self_size'].map((field) => fields.indexOf(field));
  const bytes = Object.create(null);
  for (let at = 0; at < nodes.length; at += fields.length) {
    const type = snapshot.meta.node_types[0][nodes[at + typeAt]];
    const name = strings[nodes[at + nameAt]];
    if (type === 'code' || (type === 'native' && !/ArrayBuffer|^(GPU|WebGL|ImageBitmap|<)/.test(name))) continue;
    const kind = type === 'object' || type === 'native' ? name.replace(/ @\d+$/, '') : `(${type})`;
    bytes[kind] = (bytes[kind] ?? 0) + nodes[at + sizeAt];
  }
  return bytes;
}

/**
 * Collects garbage and measures. `listeners` are those of every living event target, and `globalListeners` the types
 * of those on the window and the document.
 * @param {import('playwright').Page} page
 */
export async function readVitals(page) {
  await page.evaluate(() => gpuProbe.settle());
  const session = await page.context().newCDPSession(page);
  // What the first collection frees in the browser's own heap lets go of scripts' objects only in the second.
  for (let round = 0; round < 2; round++) await session.send('HeapProfiler.collectGarbage');
  const { jsEventListeners, nodes } = await session.send('Memory.getDOMCounters');
  const { result } = await session.send('Runtime.evaluate', {
    includeCommandLineAPI: true,
    returnByValue: true,
    expression: `({
      gpuObjects: Object.fromEntries(Object.entries(gpuProbe.liveObjects()).filter(([, count]) => count !== 0)),
      timers: pageProbe.pendingTimers(),
      wasmBytes: pageProbe.wasmBytes(),
      globalListeners: [window, document].flatMap((target) => Object.values(getEventListeners(target)).flat())
        .filter(({ listener }) => pageProbe.isFromPage(listener)).map(({ type }) => type).sort(),
    })`,
  });
  await session.detach();
  return { ...result.value, listeners: jsEventListeners, nodes };
}

// Writes a sheet's JSON by the rules of Aseprite's exporter. A cel's x is its place in `cels`.

const fill = (pattern, values) =>
  pattern.replace(/\{([a-z]+)(\d*)\}/g, (_, key, first) =>
    first ? `${values[key] + Number(first)}`.padStart(first.length, '0') : values[key],
  );

/**
 * A sprite is `{ title, frames, tags: [[name, from, to]], empty: [frame] }`, with the layers `body` and `Layer 2`.
 * Returns the JSON's text, and for each cel its sprite, layer and frame.
 */
export function exportSheet(sprites, options = {}) {
  const { pattern, tagPattern = '{tag}', splitLayers, splitTags, ignoreEmpty, onlyTag, range, isHash } = options;
  const cels = [];
  const entries = [];
  for (const { title, frames, tags, empty = [] } of sprites) {
    const chosen = tags.filter(([name]) => (onlyTag ? name === onlyTag : splitTags));
    for (const own of chosen.length > 0 ? chosen : [null]) {
      const [first, last] = own?.slice(1) ?? range ?? [0, frames - 1];
      for (const layer of splitLayers ? ['body', 'Layer 2'] : ['']) {
        const usual = `{title}${layer && ' ({layer})'}${own ? ' #{tag}' : ''}${last > first ? ' {frame}' : ''}.aseprite`;
        for (let at = first; at <= last; at++) {
          if (ignoreEmpty && empty.includes(at)) continue;
          const [tag = '', start = first] = own ?? tags.findLast(([, from, to]) => from <= at && at <= to) ?? [];
          const duration = 100 + (at % 3) * 50;
          const name = fill(pattern ?? usual, { title, layer, tag, frame: at - first, tagframe: at - start, duration });
          const cel = { frame: { x: cels.length, y: 0, w: 1, h: 1 }, duration };
          entries.push(isHash ? `"${name}": ${JSON.stringify(cel)}` : JSON.stringify({ filename: name, ...cel }));
          cels.push({ title, layer, frame: at });
        }
      }
    }
  }
  const frameTags = sprites.flatMap(({ title, tags }) =>
    tags.map(([tag, from, to]) => ({ name: fill(tagPattern, { title, tag }), from, to })),
  );
  const meta = {
    image: 'sheet.png',
    version: options.version,
    frameTags,
    layers: [{ name: 'body' }, { name: 'Layer 2' }],
  };
  const frames = isHash ? `{${entries}}` : `[${entries}]`;
  return { text: `{"frames": ${frames}, "meta": ${JSON.stringify(meta)}}`, cels };
}

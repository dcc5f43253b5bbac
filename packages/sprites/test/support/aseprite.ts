// Writes a sheet's JSON by the rules of Aseprite's exporter. A cel's x is its place in `cels`.

const fill = (pattern, values) =>
  pattern.replace(/\{([a-z]+)(\d*)\}/g, (_, key, first) =>
    first ? `${values[key] + Number(first)}`.padStart(first.length, '0') : values[key],
  );
const span = ([, from, to]) => to - from;

/**
 * A sprite is `{ title, frames, tags: [[name, from, to]], empty: [frame] }`, with the layers `body` and `Layer 2`.
 * Returns the JSON's text, for each cel its sprite, layer and frame, and the tags with their sprites.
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
          const around = tags.filter(([, from, to]) => from <= at && at <= to);
          const [tag = '', start = first] = own ?? around.toSorted((one, other) => span(one) - span(other))[0] ?? [];
          const [outertag = ''] = around.toSorted((one, other) => span(other) - span(one))[0] ?? [];
          const duration = 100 + (at % 3) * 50;
          const name = fill(pattern ?? usual, {
            title,
            layer,
            tag,
            outertag,
            frame: at - first,
            tagframe: at - start,
            duration,
          });
          const cel = { frame: { x: cels.length, y: 0, w: 1, h: 1 }, duration };
          entries.push(isHash ? `"${name}": ${JSON.stringify(cel)}` : JSON.stringify({ filename: name, ...cel }));
          cels.push({ title, layer, frame: at });
        }
      }
    }
  }
  const tags = sprites.flatMap(({ title, tags }) =>
    tags.map(([tag, from, to]) => ({ name: fill(tagPattern, { title, tag }), from, to, title })),
  );
  const frameTags = tags.map(({ title: _, ...tag }) => tag);
  const meta = {
    image: 'sheet.png',
    version: options.version,
    frameTags,
    layers: [{ name: 'body' }, { name: 'Layer 2' }],
  };
  const frames = isHash ? `{${entries}}` : `[${entries}]`;
  return { text: `{"frames": ${frames}, "meta": ${JSON.stringify(meta)}}`, cels, tags };
}

/** Item filenames, of which the first is Aseprite's own. */
export const PATTERNS = [
  undefined,
  '{title} {frame}.ase',
  '{title} {frame1}.ase',
  '{title} ({layer}) {frame1}.aseprite',
  '{title} ({layer}) #{tag} {tagframe1}.ase',
  '{title} #{tag} {frame}.aseprite',
  '{title}_{frame}',
  '{title}_{frame001}.png',
  '{title}_{layer}_{tag}_{tagframe}',
  '{title}/{layer}/{tag}/{frame000}.png',
  '{title}_{outertag}_{frame}',
  '{title}-{frame}-{duration}',
  '{frame}_{title}',
  '{tag}{tagframe}',
  '{tag}_{frame1}',
  '{layer} {frame}',
  '{frame}',
  '{frame1}',
  '{title}_{tag}',
  '{title}',
];

/** One to three sprites with gaps between their tags, tags within tags and empty frames, and options to export them with. */
export function inventExport(seed, pattern) {
  let state = seed;
  const below = (count) => {
    state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x9e3779b9) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  for (let turn = 0; turn < 4; turn++) below(1);
  const sprites = ['hero', 'cat2', 'dog'].slice(0, [1, 1, 1, 2, 3][below(5)]).map((title) => {
    const names = ['idle', 'run', 'attack', 'attack2', 'hit', 'sit', 'fly'];
    const takeName = () => names.splice(below(names.length), 1)[0];
    const tags = [];
    let frames = 0;
    for (let count = 1 + below(3); count > 0; count--) {
      const from = frames + Number(below(5) === 0);
      frames = from + 1 + below(5);
      tags.push([takeName(), from, frames - 1]);
      if (frames - from > 3 && below(3) === 0) tags.push([takeName(), from + below(2), frames - 2]);
    }
    frames += Number(below(4) === 0);
    const empty = [...Array(frames).keys()].filter(() => below(6) === 0);
    return { title, frames, tags, empty: empty.length < frames ? empty : [] };
  });
  const options = { pattern, isHash: below(2) === 0, tagPattern: ['{tag}', '{tag}', '{title}_{tag}'][below(3)] };
  for (const name of ['ignoreEmpty', 'splitTags', 'splitLayers']) if (below(5) < 2) options[name] = true;
  const [{ tags, frames }] = sprites;
  const part = sprites.length === 1 ? below(6) : -1;
  if (part === 0) options.onlyTag = tags[below(tags.length)][0];
  if (part === 1 && !options.splitTags)
    options.range = [below(frames), below(frames)].sort((one, other) => one - other);
  return { sprites, options };
}

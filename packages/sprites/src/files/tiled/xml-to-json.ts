// Tiled saves tilesets and templates as XML by default, even for a JSON map. This turns its XML into its JSON.

export interface Element {
  name: string;
  attributes: Record<string, string>;
  children: Element[];
  text: string;
}

type Json = Record<string, unknown>;

const STRING = /^(name|type|class|source|template|fontfamily|(tiled)?version|.*color|wangid|terrain)$/;
const FLAG =
  /^(visible|locked|infinite|repeat[xy]|wrap|bold|italic|underline|strikeout|kerning|[hvd]flip|rotate|preferuntransformed)$/;
const LAYERS = ['layer', 'objectgroup', 'imagelayer', 'group'];
/** The list that each kind of element goes in. */
const LISTS = new Map([
  ['tileset', 'tilesets'],
  ['tile', 'tiles'],
  ['object', 'objects'],
  ['wangtile', 'wangtiles'],
  ['wangcolor', 'colors'],
  ['wangedgecolor', 'edgecolors'],
  ['wangcornercolor', 'cornercolors'],
]);

export function convertElement({ name: kind, attributes, children }: Element): Json {
  const json: Json = {};
  for (const [key, value] of Object.entries(attributes)) {
    if (FLAG.test(key)) json[key] = value !== '0' && value !== 'false';
    else json[key] = value === '' || STRING.test(key) || Number.isNaN(Number(value)) ? value : Number(value);
  }
  if (attributes.terrain) json.terrain = attributes.terrain.split(',', 4).map((id) => (id ? Number(id) : -1));
  if (attributes.wangid) json.wangid = convertWangId(attributes.wangid);
  const append = (list: string, item: Json): void => {
    if (!Array.isArray(json[list])) json[list] = [];
    (json[list] as Json[]).push(item);
  };
  for (const child of children) {
    const { name } = child;
    if (name === 'image') Object.assign(json, convertImage(child));
    else if (name === 'data') Object.assign(json, convertData(child));
    else if (name === 'properties') json.properties = child.children.map(convertProperty);
    else if (name === 'animation' || name === 'wangsets') json[name] = child.children.map(convertElement);
    else if (name === 'terraintypes') json.terrains = child.children.map(convertElement);
    else if (name === 'text') json.text = { ...convertElement(child), text: child.text };
    else if (name === 'ellipse' || name === 'point' || name === 'capsule') json[name] = true;
    else if (name === 'polygon' || name === 'polyline') json[name] = convertPoints(child.attributes.points ?? '');
    else if (LAYERS.includes(name) && kind !== 'tile')
      append('layers', Object.assign(convertElement(child), { type: name === 'layer' ? 'tilelayer' : name }));
    else if (LISTS.has(name) && kind !== 'template') append(LISTS.get(name) as string, convertElement(child));
    else if (name !== '__proto__') json[name] = convertElement(child);
  }
  return json;
}

function convertImage({ attributes: { source, format, trans, width, height }, children }: Element): Json {
  const embedded = children[0] && `data:image/${format};base64,${children[0].text.replace(/\s/g, '')}`;
  return {
    image: source ?? embedded,
    ...(trans && { transparentcolor: trans.replace(/^#?/, '#') }),
    ...(width && { imagewidth: Number(width), imageheight: Number(height) }),
  };
}

function convertData(data: Element): Json {
  const { encoding, compression } = data.attributes;
  const cellsOf = ({ text, children }: Element): unknown => {
    if (encoding) return text.trim() || undefined;
    return children.length > 0 ? children.map(({ attributes }) => Number(attributes.gid ?? 0)) : undefined;
  };
  const chunks = data.children.filter(({ name }) => name === 'chunk');
  if (chunks.length === 0) return { encoding, compression, data: cellsOf(data) };
  return { encoding, compression, chunks: chunks.map((chunk) => ({ ...chunk.attributes, data: cellsOf(chunk) })) };
}

/** Before version 1.5 it was a number with four bits for each side, the first lowest. */
function convertWangId(id: string): number[] {
  if (id.includes(',')) return id.split(',', 8).map(Number);
  return Array.from({ length: 8 }, (_, side) => (Number(id) >>> (side * 4)) & 15);
}

function convertProperty(element: Element): Json {
  const { name, type = 'string', propertytype } = element.attributes;
  return { name, type, ...(propertytype && { propertytype }), value: convertValue(element) };
}

function convertValue({ attributes, children, text }: Element): unknown {
  const { type, value = text } = attributes;
  if (type === 'list') return children.map(convertProperty);
  if (type === 'class')
    return Object.fromEntries(
      (children[0]?.children ?? []).map((member) => [member.attributes.name, convertValue(member)]),
    );
  if (type === 'bool') return !/^(0|false|)$/i.test(value);
  return type === 'int' || type === 'float' || type === 'object' ? Number(value) : value;
}

function convertPoints(points: string): Json[] {
  return Array.from(points.matchAll(/[^\0- ]+/g), ([pair]) => {
    const [x, y] = pair.split(',', 2);
    return { x: Number(x), y: Number(y) };
  });
}

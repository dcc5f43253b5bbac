// Tiled saves tilesets and templates as XML by default, even for a JSON map. This turns those into their JSON form.
import { AssetError, inspectJson, type JsonValue, type LoadContext } from '@tickwork/assets';

interface Element {
  name: string;
  attributes: Record<string, string>;
  children: Element[];
  text: string;
}

const TOKEN =
  /<!--[\s\S]*?-->|<(?!!--)[?!][^>]*>|<(\/?)([\w:-]+)((?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*(\/?)>|([^<]+)/y;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const STRING_ATTRIBUTES = ['name', 'type', 'class', 'source', 'trans', 'template'];
const LISTS: Record<string, string> = { tile: 'tiles', object: 'objects' };

/** Reads a tileset or a template, in either form. */
export async function readTiledFile(context: LoadContext): Promise<JsonValue> {
  const text = await context.readText();
  if (!/^\s*</.test(text)) return inspectJson(await context.readJson(), context);
  const file = inspectJson(undefined, context);
  file.requireWithin('jsonBytes', text.length);
  file.requireWithin('jsonValues', countValues(text));
  // XML reads every kind of line end as a line feed.
  return inspectJson(convert(parseXml(text.replace(/\r\n?/g, '\n'), context)), context);
}

/** An element is held twice over, each time as several objects. */
const VALUES_PER_TAG = 20;

function countValues(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at++) count += text[at] === '<' ? VALUES_PER_TAG : Number(text[at] === ' ');
  return count;
}

function parseXml(text: string, { url, limits }: LoadContext): Element {
  const open: Element[] = [{ name: '', attributes: {}, children: [], text: '' }];
  for (let at = 0; at < text.length || open.length > 1 || open[0].children.length === 0; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at;
    const [token, closes, name, attributes, isEmpty, content] = TOKEN.exec(text) ?? [];
    const parent = open[open.length - 1];
    if (token === undefined || (closes && name !== parent.name) || open.length > limits.nesting) {
      throw new AssetError(
        'INVALID_FILE',
        url,
        `its XML is malformed in line ${text.slice(0, at).split('\n').length}.`,
      );
    }
    if (content) parent.text += decodeEntities(content);
    if (closes) open.pop();
    if (closes || !name) continue;
    const pairs = [...attributes.matchAll(/([\w:-]+)\s*=\s*("[^"]*"|'[^']*')/g)];
    const values = Object.fromEntries(pairs.map(([, key, value]) => [key, decodeEntities(value.slice(1, -1))]));
    const element = { name, attributes: values, children: [], text: '' };
    parent.children.push(element);
    if (!isEmpty) open.push(element);
  }
  return open[0].children[0];
}

function decodeEntities(text: string): string {
  return text.replace(/&(?:#(x[\da-f]{1,5}|\d{1,6})|(amp|lt|gt|quot|apos));/gi, (whole, code, name) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name] ?? whole),
  );
}

function convert({ name: kind, attributes, children }: Element): Record<string, unknown> {
  const json: Record<string, unknown> = Object.create(null);
  for (const [key, value] of Object.entries(attributes)) {
    json[key] = STRING_ATTRIBUTES.includes(key) || Number.isNaN(Number(value)) ? value : Number(value);
  }
  if ('visible' in json) json.visible = json.visible !== 0;
  for (const child of children) {
    const { name } = child;
    if (name === 'image')
      Object.assign(json, { image: child.attributes.source, transparentcolor: child.attributes.trans });
    else if (name === 'properties') json.properties = child.children.map(convertProperty);
    else if (name === 'animation') json.animation = child.children.map(convert);
    else if (name === 'text') json.text = { text: child.text };
    else if (['ellipse', 'point', 'capsule'].includes(name)) json[name] = true;
    else if (name === 'polygon' || name === 'polyline') json[name] = convertPoints(child.attributes.points ?? '');
    else if (Object.hasOwn(LISTS, name) && kind !== 'template') {
      if (!Array.isArray(json[LISTS[name]])) json[LISTS[name]] = [];
      (json[LISTS[name]] as unknown[]).push(convert(child));
    } else json[name] = convert(child);
  }
  return json;
}

function convertProperty({ attributes, children, text }: Element): { name: string; type: string; value: unknown } {
  const { name, type = 'string', value = text } = attributes;
  if (type === 'class') {
    const members = (children[0]?.children ?? []).map(convertProperty);
    return { name, type, value: Object.fromEntries(members.map((member) => [member.name, member.value])) };
  }
  if (type === 'bool') return { name, type, value: value === 'true' };
  return { name, type, value: ['int', 'float', 'object'].includes(type) ? Number(value) : value };
}

function convertPoints(points: string): unknown[] {
  return Array.from(points.matchAll(/\S+/g), ([pair]) => {
    const [x, y] = pair.split(',', 2);
    return { x: Number(x), y: Number(y) };
  });
}

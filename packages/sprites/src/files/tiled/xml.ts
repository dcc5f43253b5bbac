import type { JsonValue, LoadContext } from '@tickwork/assets';
import { inspectFile } from '../reading.js';
import { convertElement, type Element } from './xml-to-json.js';

const TOKEN = /<!--[\s\S]*?-->|<!\[CDATA\[([\s\S]*?)\]\]>|<(?!!--|!\[)[?!][^>]*>|<\/([\w:-]+)\s*>|<([\w:-]+)|([^<]+)/y;
const ATTRIBUTE = /\s+([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')|\s*(\/?)>/y;
const LAYER_TYPE = /"type"\s*:\s*"(?:tile|image)layer"/g;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** Reads the map, or a tileset or a template that it names, in either form. */
export async function readTiledFile(context: LoadContext, uri?: string): Promise<JsonValue> {
  const text = await context.readText(uri);
  const file = inspectFile(context, undefined, uri);
  file.requireWithin('jsonBytes', text.length);
  if (!/^\s*</.test(text)) {
    // Parsing a file of far too many layers would take longer than a refusal should.
    let layers = 0;
    for (const _ of text.matchAll(LAYER_TYPE)) file.get('layers').requireWithin('listLength', ++layers);
    return inspectFile(context, await context.readJson(uri), uri);
  }
  file.requireWithin('jsonValues', countValues(text));
  // XML reads every kind of line end as a line feed.
  const root = parseXml(text.replace(/\r\n?/g, '\n'), file);
  return inspectFile(context, { ...convertElement(root), type: root.name }, uri);
}

/** An element is held twice over, each time as several objects. An `=` is an attribute, and a comma a cell. */
const WEIGHTS = /* @__PURE__ */ Object.assign(new Uint8Array(128), { 60: 20, 61: 1, 44: 1 });
const VALUES_PER_POINT = 8;

function countValues(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at++) count += WEIGHTS[Math.min(text.charCodeAt(at), 127)];
  for (const [points] of text.matchAll(/\spoints\s*=\s*("[^"]*|'[^']*)/g)) {
    for (let at = 0; at < points.length; at++) if (points.charCodeAt(at) <= 32) count += VALUES_PER_POINT;
  }
  return count;
}

function parseXml(text: string, file: JsonValue): Element {
  const open: Element[] = [{ name: '', attributes: {}, children: [], text: '' }];
  let at = 0;
  const refuse = (): never => {
    let line = 1;
    for (let end = text.indexOf('\n'); end >= 0 && end < at; end = text.indexOf('\n', end + 1)) line++;
    return file.fail(`its XML is malformed in line ${line}.`);
  };
  const take = (pattern: RegExp): RegExpExecArray => {
    pattern.lastIndex = at;
    const match = pattern.exec(text) ?? refuse();
    at = pattern.lastIndex;
    return match;
  };
  while (at < text.length || open.length > 1 || open[0].children.length === 0) {
    const [, verbatim, closed, name, content] = take(TOKEN);
    const parent = open[open.length - 1];
    parent.text += verbatim ?? (content ? decodeEntities(content) : '');
    if (closed && open.pop()?.name !== closed) refuse();
    if (!name) continue;
    const element: Element = { name, attributes: {}, children: [], text: '' };
    parent.children.push(element);
    let part = take(ATTRIBUTE);
    for (; part[1]; part = take(ATTRIBUTE)) element.attributes[part[1]] = decodeEntities(part[2] ?? part[3]);
    if (!part[4]) file.requireWithin('nesting', open.push(element) - 1);
  }
  return open[0].children[0];
}

function decodeEntities(text: string): string {
  return text.replace(/&(?:#(x[\da-f]{1,5}|\d{1,6})|(amp|lt|gt|quot|apos));/gi, (whole, code, name) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name] ?? whole),
  );
}

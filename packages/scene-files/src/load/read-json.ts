// People write and merge these files, so a fault is named by its line, and a key that a merge doubled is no silent loss.
import { inspectJson, type JsonValue, type LoadContext } from '@tickwork/assets';

const lineAt = (text: string, index: number): number => text.slice(0, index).split(/\r\n?|\n/).length;

/** Where the string that opens at `start` closes. */
function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
  return at;
}

/** Finds what `JSON.parse` lets pass or explains badly, and counts the values before any is made. */
function proofread(text: string, place: JsonValue): void {
  const fail = (index: number, problem: string): never => place.fail(`line ${lineAt(text, index)} ${problem}`);
  const conflict = text.search(/^<{7}/m);
  if (conflict >= 0) fail(conflict, 'starts a merge conflict. Resolve it.');
  if (!/^\s*\{/.test(text)) return;

  const keys: Set<string>[] = [];
  let [last, start, end, count] = ['', 0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const mark = text[at];
    if (mark <= ' ') continue;
    if (mark === '"') {
      if (last === '"' || last === '}' || last === ']') fail(at, 'needs a comma before it.');
      [start, end] = [at, endOfString(text, at)];
      at = end;
    } else if (mark === ':' && last === '"') {
      const key = text.slice(start, end + 1);
      if (keys.at(-1)?.has(key)) fail(start, `gives ${key} a second time. Join the two.`);
      keys.at(-1)?.add(key);
    } else if (mark === '{' || mark === '[') {
      if (last === '}' || last === ']') fail(at, 'needs a comma before it.');
      place.requireWithin('nesting', keys.push(new Set()) - 1);
      count++;
    } else if (mark === '}' || mark === ']') {
      if (last === ',') fail(start, 'has a comma after the last item. Remove it.');
      keys.pop();
    } else if (mark === ',') {
      start = at;
      count++;
    } else if (mark === '/') fail(at, 'has a comment, which JSON does not allow. Use a field such as "comment".');
    last = mark;
  }
  place.requireWithin('jsonValues', count / 2);
}

export async function readJson(context: LoadContext, given: string | undefined): Promise<JsonValue> {
  const place = inspectJson(null, context);
  const text = (given ?? (await context.readText())).replace(/^\ufeff/, '');
  place.requireWithin('jsonBytes', text.length);
  proofread(text, place);
  try {
    return inspectJson(JSON.parse(text), context);
  } catch (error) {
    // The asset manager can tell what else a file is, such as a web page or a model.
    if (given === undefined && !/^\s*\{/.test(text)) return inspectJson(await context.readJson(), context);
    const { message } = error as Error;
    const position = / position (\d+)$/.exec(message)?.[1];
    return place.fail(
      `its JSON is malformed${position ? ` in line ${lineAt(text, Number(position))}` : ''} (${message}).`,
    );
  }
}

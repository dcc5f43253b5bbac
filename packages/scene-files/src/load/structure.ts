// Checks a file's shape and size, before anything is fetched or made for it.
import type { AssetLimits, JsonValue } from '@tickwork/assets';
import { FORMAT, isFields, VERSION } from '../format.js';

/** What a file and all the prefabs under it have asked for so far. */
export class Budget {
  readonly #spent = new Map<keyof AssetLimits, number>();

  spend(limit: keyof AssetLimits, amount: number, place: JsonValue): void {
    const total = (this.#spent.get(limit) ?? 0) + (Math.max(amount, 0) || 0);
    this.#spent.set(limit, total);
    place.requireWithin(limit, total);
  }
}

function measure(json: JsonValue, budget: Budget): void {
  let count = 0;
  let depth = 0;
  for (let level = [json.value]; level.length > 0; depth++) {
    json.requireWithin('nesting', depth);
    const next: unknown[] = [];
    for (const value of level) {
      const items = Object.values(value as object);
      count += items.length;
      for (const item of items) if (typeof item === 'object' && item !== null) next.push(item);
    }
    level = next;
  }
  budget.spend('jsonValues', count, json);
}

export function checkStructure(json: JsonValue, budget: Budget): void {
  if (!isFields(json.value) || json.value.format !== FORMAT)
    json.fail(`this is no scene file: it has no "format": "${FORMAT}".`);
  const version = json.get('version');
  if (version.integer() !== VERSION) {
    version.fail(
      `this build reads version ${VERSION} of the format, not ${version.value}. Update @tickwork/scene-files.`,
    );
  }
  measure(json, budget);
  const [resources, nodes] = [json.get('resources'), json.get('nodes')];
  budget.spend('listLength', resources.length, resources);
  budget.spend('nodes', nodes.length, nodes);
  if (nodes.length === 0) nodes.expected('a list whose first entry is the root');

  const seen = new Map<string, JsonValue>();
  const claim = (entry: JsonValue, mayOverride: boolean): void => {
    const place = entry.get('id');
    const id = place.string();
    if (!(mayOverride ? /^[^#/]/ : /^[^#/][^/]*$/).test(id))
      place.expected('an id that has no "/" and does not start with "#"');
    if (seen.has(id)) place.fail(`${seen.get(id)?.pointer} has this id too. Give one of them another.`);
    seen.set(id, entry);
    entry.get('properties').keys();
  };
  for (const entry of resources.items()) claim(entry, false);
  for (const entry of nodes.items())
    claim(entry, entry.index > 0 && !entry.get('type').exists && !entry.get('instance').exists);
}

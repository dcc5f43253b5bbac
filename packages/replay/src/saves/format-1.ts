// Reads format 1, which numbered the objects of the set-up in the order in which the parts, by name, mentioned them,
// and held no fields of nodes or instances. Nothing else in the engine knows of it.
import { SceneNode } from '@tickwork/scene';
import { byName, Checksum } from '../data/checksum.js';
import type { Json } from '../data/packing.js';
import { expectRecords, expectThat, expectType, isRecord } from '../data/shape.js';
import { hasFields, isData, kindOf } from '../state/contents.js';
import type { Image } from '../state/image.js';
import { unwrap } from './members.js';
import type { Id, Migration, Placement, SavedReference, SetUpMatch, SnapshotData } from './save.js';

interface OldReference {
  label: string;
  isRequired: boolean;
  locator: {
    isScene?: true;
    isDisposed?: true;
    startIndex?: number;
    weakSignature?: number;
    name?: string;
    sceneryName?: string;
    spawn?: [spawn: number, node: number];
  };
  placement?: Placement;
}

interface OldData extends Omit<SnapshotData, 'references' | 'setUp'> {
  startSignature: number;
  references: OldReference[];
}

function labelOf(target: object, names?: ReadonlyMap<SceneNode, string>): string {
  if (!(target instanceof SceneNode)) return typeof target === 'function' ? 'a function' : 'an object';
  const name = names?.get(target) ?? target.name;
  return name ? `the node "${name}"` : 'a node without a name';
}

/** Each object that the file's parts mention, and then the ancestors of nodes, with whether it is required. */
function listMentions(image: Image, old: OldData, extraNodes: readonly SceneNode[]): Map<object, boolean> {
  const mentions = new Map<object, boolean>();
  const refer = (target: object, isRequired: boolean): unknown =>
    mentions.set(target, isRequired || mentions.get(target) === true);
  const names = new Set(old.parts.map(({ name }) => name));
  const parts = image.parts
    .filter(({ name }) => names.has(name))
    .map((part): [string, typeof part] => [part.name, part]);
  const seen = new Set<object>();
  for (const [, { part, saved }] of parts.sort(byName)) {
    const stack = [saved];
    // A registered object was saved as its fields, whatever its class.
    let isRoot = saved === (part as { target?: object }).target;
    while (stack.length > 0) {
      const value = stack.pop();
      const target = unwrap(value);
      if (target === undefined) continue;
      if (!isRoot && (target !== value || !isData(kindOf(target)))) refer(target, !(value instanceof WeakRef));
      else if (!seen.has(target) && !ArrayBuffer.isView(target)) {
        seen.add(target);
        const { kind, values } = image.contentsOf(target);
        for (let at = values.length - 1; at >= 0; at -= hasFields(kind) ? 2 : 1) stack.push(values[at]);
      }
      isRoot = false;
    }
  }
  for (const node of extraNodes) refer(node, true);
  const passed = [new Set<SceneNode>(), new Set<SceneNode>()];
  for (const [target, isRequired] of [...mentions]) {
    const above = passed[Number(isRequired)];
    for (let up = image.placeOf(target as SceneNode)?.parent; up && !above.has(up); up = image.placeOf(up)?.parent) {
      above.add(up);
      refer(up, isRequired);
    }
  }
  return mentions;
}

function migrateReference({ label, isRequired, locator, placement }: OldReference): SavedReference {
  const { isScene, isDisposed, startIndex, name, sceneryName, spawn } = locator;
  const ids: Id[] = isDisposed ? [['disposed']] : isScene ? [['scene']] : [];
  if (name !== undefined) ids.push(['defined', name]);
  if (startIndex !== undefined) ids.push(['setUp', startIndex]);
  if (sceneryName !== undefined && typeof placement?.parent === 'number')
    ids.push(['child', placement.parent, sceneryName]);
  if (spawn !== undefined) ids.push(['spawn', spawn?.[0], spawn?.[1]]);
  const need = isRequired ? 'required' : 'weak';
  if (!label.includes('node')) return { kind: 'opaque', need, ids, name: label };
  return { kind: 'node', need, ids, name: /^the node "(.*)"$/s.exec(label)?.[1] ?? '', placement };
}

export function migrateFormat1(json: Json): { data: SnapshotData; migration: Migration } {
  expectThat(isRecord(json), '', 'an object');
  const old = json as unknown as OldData;
  expectRecords(old.references, '/references', ({ label, locator }, pointer) => {
    expectType(label, `${pointer}/label`, 'string');
    expectThat(isRecord(locator), `${pointer}/locator`, 'an object');
  });
  const weakSignature = old.references.find(({ locator }) => 'weakSignature' in locator)?.locator.weakSignature;
  const migration: Migration = {
    format: 1,
    json,
    matchSetUp({ image, names }): SetUpMatch {
      const mentions = listMentions(image, old, []);
      const [required, weak] = [true, false].map((need) =>
        [...mentions.keys()].filter((target) => mentions.get(target) === need),
      );
      const isSigned = (list: object[], signature?: number): boolean => {
        const checksum = new Checksum();
        checksum.add(list.map((target) => labelOf(target, names)));
        return checksum.value === signature;
      };
      const numbered = !isSigned(required, old.startSignature)
        ? []
        : isSigned(weak, weakSignature)
          ? [...required, ...weak]
          : required;
      return { find: (index) => numbered[index] ?? null, knows: (node) => mentions.has(node) };
    },
    matchByOrder(present, { image }): object[] | null {
      const atStart = [...listMentions(image, old, []).keys()].filter(
        (node) => node instanceof SceneNode && node.inScene,
      );
      const objects = [...listMentions(present, old, atStart as SceneNode[]).keys()];
      const isAlike = (target: object, index: number): boolean => labelOf(target) === old.references[index].label;
      return objects.length === old.references.length && objects.every(isAlike) ? objects : null;
    },
  };
  return {
    data: { ...old, setUp: { nodes: [] }, references: old.references.map(migrateReference) },
    migration,
  };
}

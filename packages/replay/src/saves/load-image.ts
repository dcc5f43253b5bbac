// Turns a file into an image of this process's objects. Whatever refuses the file does so here, before any is written to.
import { describeValue, TickworkError } from '@tickwork/core';
import { nodeState, type SceneNode } from '@tickwork/scene';
import { createUnpacker, type Json, punchHoles } from '../data/packing.js';
import {
  type Contents,
  createData,
  hasFields,
  isData,
  isObject,
  isStateful,
  layoutOf,
  readContents,
  type Stateful,
  writeContents,
} from '../state/contents.js';
import { Image } from '../state/image.js';
import { TRANSFORM_LENGTH } from '../state/placement.js';
import type { StatePart } from '../state/state-part.js';
import type { Finder } from './finder.js';
import { labelOf, type Save, type SavedReference } from './save.js';
import { toFields, viewInto } from './shapes.js';

export function loadImage(
  call: string,
  { data, arrays }: Save,
  finder: Finder,
  parts: ReadonlyMap<string, StatePart>,
): Image {
  const image = new Image();
  const found = finder.find();
  const objects = data.references.map(({ kind, values, isBare }, index) => {
    if (found[index] || !isData(kind) || !values) return found[index];
    if (isBare && kind === 'object') return Object.create(null) as object;
    const isBytes = kind === 'typed' || kind === 'buffer' || kind === 'view';
    return createData(kind, isBytes ? [arrays[(values[0] as number[])[1]]] : []);
  });
  data.references.forEach(({ within, type }, index) => {
    const made = objects[index];
    if (!made || found[index]) return;
    objects[index] = within ? viewInto(objects[within[0]], within[1], made) : made;
    const { prototype } = (finder.here.directory.named.get(type as string) ?? {}) as { prototype?: object };
    if (made.constructor && prototype instanceof made.constructor) Object.setPrototypeOf(objects[index], prototype);
  });
  let lacksAny = false;
  const unpack = createUnpacker(arrays, objects, () => {
    lacksAny = true;
  });
  /** Null if it refers to something that is not here. */
  const unpackWhole = (packed: Json): { saved: unknown } | null => {
    lacksAny = false;
    const saved = unpack(packed);
    return lacksAny ? null : { saved };
  };

  const incomplete: [SavedReference, Contents, lacking: string[]][] = [];
  data.references.forEach((reference, index) => {
    const target = objects[index];
    if (!target || !reference.values) return;
    const { kind } = reference;
    const whole = reference.values.map(unpackWhole);
    const values = whole.map((value) => (value ? value.saved : null));
    if (kind === 'array') punchHoles(values, reference.values);
    const forerunner = found[reference.like ?? -1];
    const birth = forerunner || reference.extras ? finder.birthOf(forerunner ?? target) : undefined;
    const extras = reference.extras && withDefaults(reference.extras.map(unpack), birth?.extras);
    const state = reference.state !== undefined && isStateful(target) ? unpackWhole(reference.state) : null;
    const contents = { target, kind, layout: layoutOf(target, kind), values, extras, state: state ?? undefined };
    if (!found[index])
      writeContents(kind === 'object' ? { ...contents, values: withDefaults(values, birth?.values) } : contents);
    else if (hasFields(kind))
      incomplete.push([reference, contents, values.filter((_, at) => whole[at + 1] === null) as string[]]);
    else if (!whole.includes(null)) image.kept.push(contents);
  });
  for (const [reference, contents, lacking] of incomplete) {
    const forerunner = found[reference.like ?? -1];
    const birth = finder.birthOf(contents.target) ?? (forerunner ? finder.birthOf(forerunner) : undefined);
    image.kept.push({
      ...contents,
      values: completeFields(call, reference, contents, lacking, birth),
    });
  }

  const saved = arrays[data.transforms] as Float64Array;
  image.transforms = new Float64Array(data.references.filter(({ placement }) => placement).length * TRANSFORM_LENGTH);
  data.references.forEach(({ placement, need }, index) => {
    const node = objects[index] as SceneNode | null;
    const parent =
      placement?.parent === null ? null : ((objects[placement?.parent ?? -1] ?? undefined) as SceneNode | undefined);
    if (!placement || !node || parent === undefined) return;
    const { order: rank, transform, visible } = placement;
    image.transforms.set(
      saved.subarray(transform, transform + TRANSFORM_LENGTH),
      image.places.length * TRANSFORM_LENGTH,
    );
    image.places.push({
      node,
      parent,
      next: undefined,
      rank,
      visible,
      isWeak: need === 'weak',
      pool: nodeState.poolOf(node),
    });
  });

  const byName = new Map(data.parts.map((part) => [part.name, part]));
  for (const [name, part] of parts) {
    const stored = byName.get(name);
    if (!stored) continue;
    const { version } = stored;
    const value = unpack(stored.saved);
    const isOld = version !== (part.version ?? null);
    const what = `its "${name}" was saved by ${describeValue(version)}, and this is ${describeValue(part.version ?? null)}`;
    image.parts.push({
      name,
      part,
      saved: isOld ? migrate(call, what, () => part.migrate?.(value as never, version)) : value,
    });
  }
  for (const { name, part, saved } of image.parts) check(call, `the state "${name}"`, () => part.check?.(saved));
  for (const { target, state } of image.kept) {
    if (state) check(call, 'an object', () => (target as Stateful).checkState?.(state.saved));
  }
  return image;
}

function withDefaults(values: unknown[], defaults: readonly unknown[] | undefined): unknown[] {
  if (!defaults) return values;
  const present = toFields(values);
  return values.concat([...toFields(defaults)].filter(([key]) => !present.has(key)).flat());
}

/** A refusal keeps its code. Any other error comes from a part that tripped over what it was given. */
function check(call: string, name: string, work: () => void): void {
  try {
    work();
  } catch (cause) {
    if (cause instanceof TickworkError) throw new TickworkError(cause.code, `${call}: ${cause.message}`, { cause });
    throw blameFile(call, name, cause);
  }
}

/** A part trusts what it saved, so one that trips over what a file gave it is reported as that file's fault. */
export function blameFile(call: string, name: string, cause: unknown): TickworkError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new TickworkError('DAMAGED_FILE', `${call}: ${name} in the file cannot be loaded: ${reason}`, { cause });
}

function migrate<Value>(call: string, what: string, work: () => Value): Value {
  try {
    return work();
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new TickworkError('VERSION_MISMATCH', `${call}: ${what}, which cannot migrate it: ${reason}`, { cause });
  }
}

/** An object's fields as this version of the game has them: migrated, checked, and with defaults for the new ones. */
function completeFields(
  call: string,
  reference: SavedReference,
  { target, kind, layout, values }: Contents,
  lacking: readonly string[],
  birth: Contents | undefined,
): unknown[] {
  let fields = toFields(values);
  const { version = 1, removed = [] } = reference;
  const { version: present = 1, migrate: upgrade } = layout.schema?.options ?? {};
  if (version !== present) {
    fields = migrate(
      call,
      `${labelOf(reference)} was saved at version ${version}, and its schema is at ${present}`,
      () => {
        if (!upgrade || version > present) throw new Error(upgrade ? 'the file is the newer.' : 'it has no migrate.');
        return new Map(Object.entries(upgrade(Object.fromEntries(fields), version)));
      },
    );
  }
  const now =
    lacking.length > 0 || (!birth && kind !== 'object') ? toFields(readContents(target, null, false).values) : null;
  for (const key of lacking) {
    if (now?.has(key)) fields.set(key, now.get(key));
    else fields.delete(key);
  }
  const gone = new Set(removed);
  for (const [key, value] of birth ? toFields(birth.values) : kind === 'object' ? [] : (now ?? [])) {
    // A list that a property was born with is not kept, so that property stays as it is.
    const isLost = isObject(value) && layout.schema?.properties.has(key);
    if (!fields.has(key) && !gone.has(key) && !isLost) fields.set(key, value);
  }
  for (const [name, property] of layout.properties) {
    const value = fields.get(name);
    if (value === undefined || value === null || property.accepts(value)) continue;
    const problem = `the ${name} of ${labelOf(reference)} is ${describeValue(value)}, and must be ${property.expected}`;
    throw new TickworkError('SNAPSHOT_MISMATCH', `${call}: ${problem}. Raise its schema's version, and migrate it.`);
  }
  return [...fields].flat();
}

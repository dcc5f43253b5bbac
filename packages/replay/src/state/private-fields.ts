// Nothing can read a `#private` field from outside, but the source text of its class shows that it is there.
import { EventEmitter, log, TickworkError } from '@tickwork/core';
import { Disposable, DWeakRef } from '@tickwork/lifetime';
import { Resource, SceneNode, type Schema } from '@tickwork/scene';

type Class = (abstract new (...args: never[]) => object) & { schema?: Schema };

/** The engine's own classes, whose private fields only back their schemas' properties or hold what follows from those. */
const BASES: readonly unknown[] = [Disposable, DWeakRef, EventEmitter, EventTarget, Resource, SceneNode];
const DESCRIBED =
  'AmbientLight AmbientOcclusion AnimatedSprite Behaviour Bloom Camera ColoredMaterial DebugMeshBase ' +
  'DirectionalLight Environment Fog Fxaa ImageLayer Level Light LitMaterial MapLayer Material Mesh ModelInstance Node2D ' +
  'ObjectLayer OrbitControls OrbitSettings OrthographicCamera ParticleEmitter PbrMaterial PerspectiveCamera ' +
  'PhysicalMaterial PhysicsDebugMesh PhysicsDebugMesh2D PointLight PostEffect Scene ScreenCamera ShaderMaterial Shadows ' +
  'OrderIndependentTransparency ScreenSpaceReflections ' +
  'SoundSource SpecularGlossinessMaterial SpotLight Sprite SpriteLayer TemporalAntialiasing Text Texture UnlitMaterial';

const COMMENT = /\/\*[\s\S]*?\*\/|^\s*\/\/.*/gm;
/** A declaration, with its `static` and the start of its value. A method's name is followed by a bracket instead. */
const DECLARATION = /(static\s*)?(?<![.'"`])(#[\p{ID_Continue}$]+)(?=[ \t]*(?:[;}\r\n]|\/\/|=(.{0,200})))/gu;
const ARROW_FUNCTION = /^\s*(?:async\s*)?(?:\([^()]*\)|[\w$]+)\s*=>/;
/** What esbuild, TypeScript and Babel make of one for older browsers. */
const LOWERED = /(?:__privateAdd|_classPrivateFieldInitSpec)\(this, _(\w+)|\b_\w+?_(\w+)\.set\(this, /;

function listPrivateFields(type: Class): string[] {
  const source = Function.prototype.toString.call(type).replace(COMMENT, '');
  const fields = [...source.matchAll(DECLARATION)]
    .filter(
      ([, isStatic, name, value]) => !isStatic && source.includes(`.${name}`) && !ARROW_FUNCTION.test(value ?? ''),
    )
    .map(([, , name]) => name);
  const [, ...lowered] = LOWERED.exec(source) ?? [];
  return [
    ...new Set([...fields, ...lowered.filter((name) => name && !/instances$/.test(name)).map((name) => `#${name}`)]),
  ];
}

function findUnsaved(first: object | null): string | null {
  for (let prototype = first; prototype; prototype = Object.getPrototypeOf(prototype)) {
    if (Object.hasOwn(prototype, 'saveState')) return null;
    if (!Object.hasOwn(prototype, 'constructor')) continue;
    const type = prototype.constructor as Class;
    const schema = Object.hasOwn(type, 'schema') ? type.schema : undefined;
    if (BASES.includes(type) || DESCRIBED.split(' ').includes(schema?.name as string)) return null;
    const fields = Object.hasOwn(type, 'hasTransientPrivates') ? [] : listPrivateFields(type);
    // By number and not by name, which a minifier changes.
    const accessors = [...(schema?.properties ?? [])].filter(
      ([name, { options }]) =>
        !Object.getPrototypeOf(type).schema?.properties?.has(name) &&
        (options.get || Object.getOwnPropertyDescriptor(prototype, name)?.get),
    );
    if (fields.length > accessors.length) return `the class "${schema?.name ?? type.name}" has ${fields.join(', ')}`;
  }
  return null;
}

const verdicts = /* @__PURE__ */ new WeakMap<object, string | null>();

/** Says which class of an object has private fields that nothing saves; null if none has. */
export function describeUnsaved(target: object): string | null {
  const prototype = Object.getPrototypeOf(target);
  if (!prototype || Object.hasOwn(target, 'saveState')) return null;
  if (!verdicts.has(prototype)) verdicts.set(prototype, findUnsaved(prototype));
  return verdicts.get(prototype) as string | null;
}

const UNREADABLE = /^\[object ((?:Async)?Generator|WeakMap|WeakSet)\]$/;

/** These may be mere caches, and a recording that is played from its start does not need them, so they are not refused. */
export function warnIfUnreadable(target: object): boolean {
  const type = UNREADABLE.exec(Object.prototype.toString.call(target))?.[1];
  if (!type) return false;
  const remedy = type.startsWith('Weak') ? `Use a ${type.slice(4)}` : 'Keep its progress in fields';
  log.warn(`Replay: the state has a ${type}, which no snapshot can read. ${remedy}, if fixed steps depend on it.`);
  return true;
}

export function unsavedError(call: string, problem: string): TickworkError {
  return new TickworkError(
    'INVALID_STATE',
    `${call}: ${problem}, which no snapshot can read. Give it saveState() and loadState(saved), or ` +
      'static hasTransientPrivates = true if no fixed step depends on them.',
  );
}

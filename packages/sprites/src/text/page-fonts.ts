// A font that is added already loaded, or removed, or declared by a late style sheet, sends no event. So the page's
// fonts are compared with what they were, at most once in each run of script and again when their number changes.

/** The fonts of the page or the worker; undefined in Node. */
export function platformFonts(): FontFaceSet | undefined {
  return globalThis.document?.fonts ?? (globalThis as { fonts?: FontFaceSet }).fonts;
}

/** Each face in the order of the set, as a number of its own that is negative until it is loaded. */
const states: number[] = [];
const numbers = /* @__PURE__ */ new WeakMap<FontFace, number>();
let faceCount = 0;
let version = 0;
let isCurrent = false;
let place = 0;

function stateOf(face: FontFace): number {
  if (!numbers.has(face)) numbers.set(face, ++faceCount);
  return (numbers.get(face) as number) * (face.status === 'loaded' ? 1 : -1);
}

function compare(face: FontFace): void {
  const state = stateOf(face);
  if (states[place] !== state) version++;
  states[place++] = state;
}

function expire(): void {
  isCurrent = false;
}

/** A number that changes whenever a font of the page comes, goes or has loaded. */
export function pageFontsVersion(): number {
  const fonts = platformFonts();
  if (!fonts || (isCurrent && fonts.size === states.length)) return version;
  if (!isCurrent) queueMicrotask(expire);
  isCurrent = true;
  place = 0;
  fonts.forEach(compare);
  if (place < states.length) version++;
  states.length = place;
  return version;
}

/** Tells apart the sets of loaded faces that a CSS list of families can draw with. */
export function loadedFacesOf(families: string): string {
  const plain = (name: string): string => name.replace(/["'\\\s]/g, '').toLowerCase();
  const list = plain(families);
  return [...(platformFonts() ?? [])]
    .filter((face) => face.status === 'loaded' && list.includes(plain(face.family)))
    .map(stateOf)
    .join();
}

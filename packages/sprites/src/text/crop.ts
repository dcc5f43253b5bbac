// A long text, or one that is much enlarged, fits no texture at its size on the screen. Its image then holds only what
// is in view and a margin, and is drawn again when the view leaves that.

/** A rectangle in a text's pixels. It is empty unless each pair is in order. */
export interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** In texels: what every GPU can hold, less a border. */
export const LARGEST_IMAGE = 4088;

function cropAxis(from: number, to: number, seenFrom: number, seenTo: number, room: number): [number, number] {
  const [start, end] = [Math.max(from, seenFrom), Math.min(to, seenTo)];
  if (start >= end) return [start, start];
  const view = seenTo - seenFrom;
  const spare = room - (end - start);
  const margin = spare > 0 ? Math.min(view / 2, spare * 0.49) : (end - start) / 8;
  return [Math.max(from, start - margin), Math.min(to, end + margin)];
}

/** The part of `ink` to draw, or null for all of it. */
export function chooseCrop(ink: Edges, seen: Edges, scale: number): Edges | null {
  const room = LARGEST_IMAGE / scale;
  if (ink.right - ink.left <= room && ink.bottom - ink.top <= room) return null;
  const [left, right] = cropAxis(ink.left, ink.right, seen.left, seen.right, room);
  const [top, bottom] = cropAxis(ink.top, ink.bottom, seen.top, seen.bottom, room);
  return { left, top, right, bottom };
}

/** Whether a crop lacks ink that is seen, or is coarser than it need be. Undefined stands for no image at all. */
export function isCropOutdated(crop: Edges | undefined, ink: Edges, seen: Edges, isCoarse: boolean): boolean {
  const left = Math.max(ink.left, seen.left);
  const top = Math.max(ink.top, seen.top);
  const right = Math.min(ink.right, seen.right);
  const bottom = Math.min(ink.bottom, seen.bottom);
  if (!(left < right && top < bottom)) return false;
  if (!crop || left < crop.left || top < crop.top || right > crop.right || bottom > crop.bottom) return true;
  const longest = Math.max(crop.right - crop.left, crop.bottom - crop.top);
  return isCoarse && Math.max(right - left, bottom - top) < longest / 2;
}

// A canvas's layout falls back on its buffer's size, so a buffer that follows the layout feeds back into it: at a pixel
// ratio of 2 an unstyled canvas would double in every frame. Size containment cuts that link. It gives the canvas a
// natural size of its own, which any width or height in the page's CSS still overrides.

/** A size in CSS pixels. */
export interface Size {
  readonly width: number;
  readonly height: number;
}

/** The size that a canvas has where CSS gives it none: what an earlier application pinned, or else its buffer's. */
export function readNaturalSize({ style, width, height }: HTMLCanvasElement): Size {
  return {
    width: Number.parseFloat(style.containIntrinsicWidth) || width,
    height: Number.parseFloat(style.containIntrinsicHeight) || height,
  };
}

/** Makes the canvas's layout independent of its buffer. This outlasts the application, as the larger buffer does. */
export function pinNaturalSize(canvas: HTMLCanvasElement, { width, height }: Size): void {
  const { style } = canvas;
  const { contain, aspectRatio } = getComputedStyle(canvas);
  if (!/(^| )(size|strict)/.test(contain)) style.contain = 'size';
  style.containIntrinsicSize = `${width}px ${height}px`;
  // Any other value is the page's own choice.
  if (aspectRatio.startsWith('auto')) style.aspectRatio = `auto ${width} / ${height}`;
}

/** The canvas's content box, with fractions and before transforms; null while it is not displayed. */
export function measureCanvas(canvas: HTMLCanvasElement): Size | null {
  if (!canvas.getClientRects().length) return null;
  const style = getComputedStyle(canvas);
  const pixels = (property: string): number => Number.parseFloat(style.getPropertyValue(property)) || 0;
  const edge = (side: string): number =>
    style.boxSizing === 'border-box' ? pixels(`padding-${side}`) + pixels(`border-${side}-width`) : 0;
  return {
    width: Math.max(0, pixels('width') - edge('left') - edge('right')),
    height: Math.max(0, pixels('height') - edge('top') - edge('bottom')),
  };
}

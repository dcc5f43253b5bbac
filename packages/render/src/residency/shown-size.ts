import type { TextureImage } from '@tickwork/scene';

const SVG_URL = /^data:image\/svg|\.svgz?([?#]|$)/i;

/**
 * A texture has the size that its source is shown at, but a GPU copies the stored pixels. This makes the two agree.
 * @param showsAlpha WebGL2 cannot tell whether a bitmap is premultiplied, so one whose alpha shows goes through a
 * canvas, which can. Those of the asset manager, which are read-only, never are.
 */
export function atShownSize({ source, width, height, readOnly }: TextureImage, showsAlpha: boolean): TexImageSource {
  const { srcset, src, currentSrc, visibleRect } = source as Partial<HTMLImageElement & VideoFrame>;
  const mayBeScaled = 'naturalWidth' in source && (srcset || src !== currentSrc || SVG_URL.test(source.src));
  const isStretched = visibleRect && (visibleRect.width !== width || visibleRect.height !== height);
  const mayBePremultiplied = showsAlpha && !readOnly && source instanceof ImageBitmap;
  if (!mayBeScaled && !isStretched && !mayBePremultiplied) return source as TexImageSource;
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.drawImage(source as CanvasImageSource, 0, 0, width, height);
  return canvas;
}

/**
 * The exact solid that a primitive's triangles stand for, centred on the origin and along Y. A capsule's `height`
 * includes its caps.
 */
export type PrimitiveShape =
  | { readonly kind: 'box'; readonly width: number; readonly height: number; readonly depth: number }
  | { readonly kind: 'sphere'; readonly radius: number }
  | { readonly kind: 'cylinder'; readonly radius: number; readonly height: number }
  | { readonly kind: 'capsule'; readonly radius: number; readonly height: number };

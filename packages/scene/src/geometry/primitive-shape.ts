/**
 * The exact solid that a primitive's triangles stand for, centred on the origin and along Y. A capsule's `height`
 * includes its caps.
 */
export type PrimitiveShape =
  | { readonly type: 'box'; readonly width: number; readonly height: number; readonly depth: number }
  | { readonly type: 'sphere'; readonly radius: number }
  | { readonly type: 'cylinder'; readonly radius: number; readonly height: number }
  | { readonly type: 'capsule'; readonly radius: number; readonly height: number };

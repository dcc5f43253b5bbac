/** The size that an application gave each canvas, in the pixels of its viewports. CSS may show it at another. */
export const surfaceSizes: WeakMap<object, { readonly width: number; readonly height: number }> =
  /* @__PURE__ */ new WeakMap();

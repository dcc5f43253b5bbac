// The keys of internal members of classes that users extend. As symbols, they cannot collide with a subclass's own.

export const $absences: unique symbol = /* @__PURE__ */ Symbol('absences');
export const $adaptToSight: unique symbol = /* @__PURE__ */ Symbol('adaptToSight');
export const $adopt: unique symbol = /* @__PURE__ */ Symbol('adopt');
export const $cells: unique symbol = /* @__PURE__ */ Symbol('cells');
export const $findSheet: unique symbol = /* @__PURE__ */ Symbol('findSheet');
export const $firstQuad: unique symbol = /* @__PURE__ */ Symbol('firstQuad');
export const $hasStaleQuads: unique symbol = /* @__PURE__ */ Symbol('hasStaleQuads');
export const $inheritedLook: unique symbol = /* @__PURE__ */ Symbol('inheritedLook');
export const $isTopDown: unique symbol = /* @__PURE__ */ Symbol('isTopDown');
export const $measureArea: unique symbol = /* @__PURE__ */ Symbol('measureArea');
export const $offset: unique symbol = /* @__PURE__ */ Symbol('offset');
export const $paintQuads: unique symbol = /* @__PURE__ */ Symbol('paintQuads');
export const $paintSheet: unique symbol = /* @__PURE__ */ Symbol('paintSheet');
export const $paletteIndexOf: unique symbol = /* @__PURE__ */ Symbol('paletteIndexOf');
export const $parallax: unique symbol = /* @__PURE__ */ Symbol('parallax');
export const $quadBatch: unique symbol = /* @__PURE__ */ Symbol('quadBatch');
export const $quadCount: unique symbol = /* @__PURE__ */ Symbol('quadCount');
export const $repaintQuads: unique symbol = /* @__PURE__ */ Symbol('repaintQuads');
export const $requireTextures: unique symbol = /* @__PURE__ */ Symbol('requireTextures');
export const $shift: unique symbol = /* @__PURE__ */ Symbol('shift');
export const $shownFrameOf: unique symbol = /* @__PURE__ */ Symbol('shownFrameOf');
export const $style: unique symbol = /* @__PURE__ */ Symbol('style');
export const $tintValues: unique symbol = /* @__PURE__ */ Symbol('tintValues');

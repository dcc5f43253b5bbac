// The keys of internal members of classes that users extend. As symbols, they cannot collide with a subclass's own.

export const $alphaModeUnder: unique symbol = /* @__PURE__ */ Symbol('alphaModeUnder');
export const $checkRanges: unique symbol = /* @__PURE__ */ Symbol('checkRanges');
export const $depthWriteUnder: unique symbol = /* @__PURE__ */ Symbol('depthWriteUnder');
export const $detailLevels: unique symbol = /* @__PURE__ */ Symbol('detailLevels');
export const $ensureHooks: unique symbol = /* @__PURE__ */ Symbol('ensureHooks');
export const $hooks: unique symbol = /* @__PURE__ */ Symbol('hooks');
export const $isAmbient: unique symbol = /* @__PURE__ */ Symbol('isAmbient');
export const $isTranslucent: unique symbol = /* @__PURE__ */ Symbol('isTranslucent');
export const $layout: unique symbol = /* @__PURE__ */ Symbol('layout');
export const $layoutVersion: unique symbol = /* @__PURE__ */ Symbol('layoutVersion');
export const $markChanged: unique symbol = /* @__PURE__ */ Symbol('markChanged');
export const $markMoved: unique symbol = /* @__PURE__ */ Symbol('markMoved');
export const $page: unique symbol = /* @__PURE__ */ Symbol('page');
export const $redefine: unique symbol = /* @__PURE__ */ Symbol('redefine');
export const $relocate: unique symbol = /* @__PURE__ */ Symbol('relocate');
export const $requireBelow: unique symbol = /* @__PURE__ */ Symbol('requireBelow');
export const $setScene: unique symbol = /* @__PURE__ */ Symbol('setScene');
export const $slot: unique symbol = /* @__PURE__ */ Symbol('slot');
export const $structureVersion: unique symbol = /* @__PURE__ */ Symbol('structureVersion');
export const $tintAlpha: unique symbol = /* @__PURE__ */ Symbol('tintAlpha');
export const $transforms: unique symbol = /* @__PURE__ */ Symbol('transforms');
export const $values: unique symbol = /* @__PURE__ */ Symbol('values');
export const $writeRows: unique symbol = /* @__PURE__ */ Symbol('writeRows');

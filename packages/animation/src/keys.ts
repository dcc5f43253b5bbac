// The keys of internal members of classes that users extend. As symbols, they cannot collide with a subclass's own.

export const $appendRows: unique symbol = /* @__PURE__ */ Symbol('appendRows');
export const $copyFor: unique symbol = /* @__PURE__ */ Symbol('copyFor');
export const $requireClip: unique symbol = /* @__PURE__ */ Symbol('requireClip');
export const $sampler: unique symbol = /* @__PURE__ */ Symbol('sampler');
export const $writeMatrix: unique symbol = /* @__PURE__ */ Symbol('writeMatrix');
export const $reinstate: unique symbol = /* @__PURE__ */ Symbol('reinstate');

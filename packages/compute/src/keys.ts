// Keys of internal members, which no field of a subclass can collide with.

/** @internal */
export const $beginDispatch: unique symbol = /* @__PURE__ */ Symbol('beginDispatch');

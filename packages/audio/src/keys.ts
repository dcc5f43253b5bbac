// The keys of internal members of classes that users extend. As symbols, they cannot collide with a subclass's own.

export const $shareClip: unique symbol = /* @__PURE__ */ Symbol('shareClip');

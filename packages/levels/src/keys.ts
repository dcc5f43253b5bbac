// The keys of internal members of classes that users extend. As symbols, they cannot collide with a subclass's own.

export const $begin: unique symbol = /* @__PURE__ */ Symbol('begin');
export const $changesKindsOfFeature: unique symbol = /* @__PURE__ */ Symbol('changesKindsOfFeature');

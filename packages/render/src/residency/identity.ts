const identities = /* @__PURE__ */ new WeakMap<object, number>();
let nextIdentity = 0;

/** A number that stands for an object in a key. Objects that were first asked about earlier have lower ones. */
export function identityOf(object: object): number {
  if (!identities.has(object)) identities.set(object, nextIdentity++);
  return identities.get(object) as number;
}

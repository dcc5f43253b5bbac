/** `consumed` ends a drag of camera controls, or keeps one from starting. After `undecided` they wait for the next move. */
export type PointerClaim = 'consumed' | 'undecided';

export const pointerClaims: WeakMap<Event, PointerClaim> = /* @__PURE__ */ new WeakMap();

/** Keeps `OrbitControls` from acting on a `pointerdown` or a `pointermove`. Call it from a capturing listener. */
export function claimPointerEvent(event: Event, claim: PointerClaim = 'consumed'): void {
  if (pointerClaims.get(event) !== 'consumed') pointerClaims.set(event, claim);
}

interface Claim {
  holders: number;
  readonly touchAction: string;
  readonly addedTabIndex: boolean;
}

/** Counted, since the controls of a split screen share one element and may let go of it in any order. */
const claims = /* @__PURE__ */ new WeakMap<HTMLElement, Claim>();

/**
 * Stops touches on an element from scrolling the page, and lets it take the focus, which keys need.
 * @returns A function, to be called once, that puts the element back as it was.
 */
export function claimElement(element: HTMLElement): () => void {
  const claim = claims.get(element) ?? {
    holders: 0,
    touchAction: element.style.touchAction,
    addedTabIndex: !element.hasAttribute('tabindex'),
  };
  claims.set(element, claim);
  claim.holders++;
  element.style.touchAction = 'none';
  if (claim.addedTabIndex) element.tabIndex = 0;

  return () => {
    if (--claim.holders > 0) return;
    claims.delete(element);
    element.style.touchAction = claim.touchAction;
    if (claim.addedTabIndex) element.removeAttribute('tabindex');
  };
}

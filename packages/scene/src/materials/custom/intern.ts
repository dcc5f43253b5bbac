/** Held weakly, so that an editor which makes a material for each keystroke leaves nothing behind. */
const made = /* @__PURE__ */ new Map<string, WeakRef<object>>();
const collected = /* @__PURE__ */ new FinalizationRegistry<string>((key) => {
  if (!made.get(key)?.deref()) made.delete(key);
});

/** What `make` gives for a recipe: the same object for equal ones, and with it the same pipelines and batches. */
export function intern<Recipe, Made extends object>(recipe: Recipe, make: (recipe: Recipe) => Made): Made {
  const key = JSON.stringify(recipe);
  let result = made.get(key)?.deref() as Made | undefined;
  if (result === undefined) {
    result = make(recipe);
    made.set(key, new WeakRef(result));
    collected.register(result, key);
  }
  return result;
}

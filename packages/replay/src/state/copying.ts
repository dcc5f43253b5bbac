import { SceneNode } from '@tickwork/scene';
import { type Contents, createData, isData, isObject, writeContents } from './contents.js';

/**
 * Makes a function that builds new data from contents, with its sharing and cycles, also from call to call. An object
 * for which `contentsOf` has no data stays itself, and is passed to `onShared`.
 */
export function createCopier(
  contentsOf: (target: object) => Contents | undefined,
  onShared?: (target: object) => void,
): (value: unknown) => unknown {
  const copies = new Map<object, object>();
  const unfilled: Contents[] = [];
  const begin = (value: unknown): unknown => {
    if (!isObject(value)) return value;
    if (value instanceof WeakRef) {
      const target = value.deref();
      return !target || (target instanceof SceneNode && target.disposed) ? null : value;
    }
    const contents = contentsOf(value);
    if (!contents || !isData(contents.kind)) {
      onShared?.(value);
      return value;
    }
    if (!copies.has(value)) {
      const copy = createData(contents.kind, contents.values, value);
      copies.set(value, copy);
      if (!ArrayBuffer.isView(copy) && contents.kind !== 'buffer') unfilled.push(contents);
    }
    return copies.get(value);
  };
  return (value) => {
    const copy = begin(value);
    for (let next = unfilled.pop(); next; next = unfilled.pop()) {
      writeContents({
        ...next,
        target: copies.get(next.target) as object,
        values: next.values.map(begin),
        extras: next.extras?.map(begin),
      });
    }
    return copy;
  };
}

/** It works in the page, where the bundler rewrites it, and in Node. */
export function soundUrl(name: string): string {
  return new URL(`../../../generated/sounds/${name}.wav`, import.meta.url).href;
}

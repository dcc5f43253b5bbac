// These URLs work in the page, where the bundler rewrites them, and in Node.

export function artUrl(file: string): string {
  return new URL(`../../../generated/${file}`, import.meta.url).href;
}

export function soundUrl(name: string): string {
  return new URL(`../../../generated/sounds/${name}.wav`, import.meta.url).href;
}

export function courseUrl(name: string): string {
  return new URL(`./courses/${name}.scene.json`, import.meta.url).href;
}

// The page's state is its address, so that a link, a reload and the back button all restore it.
import type { Backend, Choices } from '../kit/index.js';
import { FIRST_EXAMPLE, GAMES } from './catalog.js';

/** The parameters that belong to the page. Any other is a control's, named after its label. */
const PAGE_PARAMETERS = ['example', 'backend', 'embed', 'stats', 'source'];

export interface Address {
  readonly example: string;
  readonly backend: Backend;
  readonly embed: boolean;
  readonly stats: boolean;
  readonly source: boolean;
}

export function readAddress(): Address {
  const parameters = new URLSearchParams(location.search);
  const flag = (name: string, otherwise: boolean): boolean =>
    parameters.has(name) ? !['false', '0'].includes(parameters.get(name) ?? '') : otherwise;
  const backend = parameters.get('backend');
  const embed = flag('embed', false);
  const example = parameters.get('example') || FIRST_EXAMPLE;
  return {
    example,
    backend: backend === 'webgpu' || backend === 'webgl2' ? backend : 'auto',
    embed,
    // On a small screen the overlay would cover much of the picture, and in a game its HUD.
    stats: flag('stats', !embed && !GAMES.includes(example) && matchMedia('(min-width: 600px)').matches),
    source: flag('source', false),
  };
}

/** The current address with some parameters changed, or removed by null. */
export function addressWith(changes: Record<string, string | null>): URL {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  return url;
}

/** The address of an example with its controls at their defaults. */
export function addressOfExample(example: string): URL {
  const controls = [...new URLSearchParams(location.search).keys()].filter((name) => !PAGE_PARAMETERS.includes(name));
  return addressWith({ ...Object.fromEntries(controls.map((name) => [name, null])), example });
}

/** Changes the address without adding to the history. */
export function amendAddress(changes: Record<string, string | null>): void {
  history.replaceState(null, '', addressWith(changes));
}

/** Keeps the controls' values in the address. */
export function createChoices(): Choices {
  const parameterOf = (label: string): string => {
    const name = label.toLowerCase().replace(/[^a-z0-9]+/g, '-');
    return PAGE_PARAMETERS.includes(name) ? `control-${name}` : name;
  };
  return {
    get: (label) => new URLSearchParams(location.search).get(parameterOf(label)),
    set: (label, value) => amendAddress({ [parameterOf(label)]: value }),
    files: null,
  };
}

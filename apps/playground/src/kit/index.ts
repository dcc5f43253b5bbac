// All that an example gets from the page.
import type { Application } from '@tickwork/app';
import type { DestroyScope } from '@tickwork/core';
import type { Ui } from './ui.js';

export type { Choices } from './ui.js';

export type Backend = 'auto' | 'webgpu' | 'webgl2';

export interface Page {
  /** A new canvas, already laid out. */
  readonly canvas: HTMLCanvasElement;
  /** For the application's `renderer` option. */
  readonly backend: Backend;
  /** Controls and messages. They go when the example does. */
  readonly ui: Ui;
  /** Destroyed when the example is closed, which may be at any `await`. */
  readonly scope: DestroyScope;
  /** Returns `app`. The page shows its statistics, hands it to tests, and calls its `disposeAll` in the end. */
  attach<App extends Application>(app: App): App;
}

/** An example's default export. What it throws is shown on the page. */
export type Example = (page: Page) => Promise<void>;

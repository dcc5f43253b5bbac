import { Playground } from './page/playground.js';

declare global {
  interface Window {
    playground: Playground;
  }
}

window.playground = new Playground();

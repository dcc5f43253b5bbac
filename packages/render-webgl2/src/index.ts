export { WebGL2Renderer } from './webgl2-renderer.js';

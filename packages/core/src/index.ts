export { DEV } from './dev.js';
export { TickworkError } from './errors.js';

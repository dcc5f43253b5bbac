export * from './transmission.js';

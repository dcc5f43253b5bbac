export * from './arguments.js';
export { type Destroyable, DestroyScope } from './destroy-scope.js';
export { DEV } from './dev.js';
export { TickworkError } from './errors.js';
export { EventEmitter } from './events/event-emitter.js';
export { Signal, type SignalListener } from './events/signal.js';
/** @internal */
export { Heap } from './heap.js';
export { type LogLevel, type LogSink, log, setLogSink } from './log.js';
export { type Running, running } from './loop/running.js';
export { Scheduler, type SchedulerOptions, type TimeCallback } from './loop/scheduler.js';
export * from './loop/system.js';
export { SystemRegistry } from './loop/system-registry.js';
export { copyTimeState, type TimeState } from './loop/time-state.js';
export * from './plugins/capabilities.js';
export type { Plugin, PluginContext, PluginDependency } from './plugins/plugin.js';
export { PluginHost } from './plugins/plugin-host.js';

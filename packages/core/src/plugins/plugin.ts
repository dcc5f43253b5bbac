import type { DestroyScope } from '../destroy-scope.js';
import type { System, SystemRegistrationOptions } from '../loop/system.js';
import type { Capability } from './capabilities.js';

/** A plugin that has to be installed before another. */
export interface PluginDependency {
  /** The other plugin's name. */
  readonly name: string;
  /** The versions that will do, as an npm range such as `^1.2.0`. */
  readonly range?: string;
  /** Whether it may be absent. When present, it is still installed first and held to `range`. */
  readonly optional?: boolean;
}

/** A feature that sets itself up on a host, and is torn down with it. */
export interface Plugin {
  /** Unique among a host's plugins. */
  readonly name: string;
  /** A semantic version such as `1.2.0`, for the ranges of plugins that depend on this one. */
  readonly version?: string;
  /** The plugins to install first, by name or with a range. */
  readonly dependencies?: readonly (string | PluginDependency)[];
  /** Sets the plugin up. A returned promise is awaited before the next plugin starts. */
  install(context: PluginContext): unknown;
}

/** What a plugin works with. Its four methods throw `CONTEXT_SEALED` once that plugin's install has ended. */
export interface PluginContext {
  /** The plugin's own scope, destroyed at teardown. */
  readonly scope: DestroyScope;
  /** Aborts at teardown, just before the scope is destroyed. */
  readonly signal: AbortSignal;
  /** All of the host's plugins, in install order. */
  readonly plugins: readonly Plugin[];
  /** The names of the capabilities provided so far. */
  readonly capabilities: readonly string[];
  /** The value of a capability, or undefined if nothing provides it. */
  get<Value>(token: Capability<Value>): Value | undefined;
  /** The value of a capability. Throws `MISSING_CAPABILITY` if nothing provides it. */
  require<Value>(token: Capability<Value>): Value;
  /** Offers a capability to later plugins. Throws `DUPLICATE_CAPABILITY` if it is already provided. */
  provide<Value>(token: Capability<Value>, value: Value): void;
  /** Adds a system to the `SYSTEMS` registry and returns it. It is removed and destroyed with the plugin. */
  addSystem<Added extends System>(system: Added, options?: SystemRegistrationOptions): Added;
}

import { type Destroyable, DestroyScope, destructorOf } from '../destroy-scope.js';
import { TickworkError } from '../errors.js';
import { log } from '../log.js';
import { type Capability, SYSTEMS } from './capabilities.js';
import { installOrder } from './install-order.js';
import type { Plugin, PluginContext } from './plugin.js';

/**
 * Installs plugins in dependency order and tears them down in reverse. An Application has one, and it also works
 * alone: provide what the plugins need (`SYSTEMS`, if they add systems), then call `install`.
 */
export class PluginHost {
  readonly #plugins: readonly Plugin[];
  readonly #values = new Map<string, unknown>();
  /** Holds each plugin's scope. */
  readonly #scope = new DestroyScope();
  #installation: Promise<void> | undefined;
  /** The one plugin whose context is not sealed. */
  #installing: Plugin | null = null;
  #context: PluginContext | null = null;

  constructor(plugins: readonly Plugin[] = []) {
    this.#plugins = [...plugins];
  }

  /** A sealed context, for reading `plugins` and `capabilities`. Null until all are installed, and with no plugins. */
  get context(): PluginContext | null {
    return this.#context;
  }

  /** Offers a capability to the plugins. Throws `DUPLICATE_CAPABILITY` if it is already provided. */
  provide<Value>({ name }: Capability<Value>, value: Value): void {
    if (this.#values.has(name)) {
      throw new TickworkError('DUPLICATE_CAPABILITY', `provide: "${name}" is already provided. Provide it only once.`);
    }
    this.#values.set(name, value);
  }

  /**
   * Checks the plugins, then installs them one at a time. Every call returns the same promise. If an install throws,
   * the host is destroyed and the promise rejects with `PLUGIN_INSTALL_FAILED`. If the host is destroyed meanwhile,
   * it rejects with `DISPOSED` as soon as the running install has ended.
   */
  install(): Promise<void> {
    // Deferred, so that the promise exists before any plugin could ask for it.
    this.#installation ??= Promise.resolve().then(() => this.#installAll());
    return this.#installation;
  }

  /**
   * Aborts each plugin's signal and destroys its scope, last installed first, and one that is still installing too.
   * Failures surface as in {@link DestroyScope.destroy}. Later calls do nothing.
   */
  destroy(): void {
    this.#scope.destroy();
  }

  async #installAll(): Promise<void> {
    const plugins = Object.freeze(installOrder(this.#plugins));
    let context: PluginContext | null = null;
    for (const plugin of plugins) {
      this.#requireAlive();
      context = this.#createContext(plugin, plugins);
      this.#installing = plugin;
      try {
        // Awaiting nothing would leave the context open to microtasks that a synchronous install has queued.
        const result = plugin.install(context);
        if (result) await result;
      } catch (cause) {
        this.#requireAlive({ cause });
        this.#installing = null;
        try {
          this.destroy();
        } catch (error) {
          log.error('PluginHost.destroy: a scope threw.', error);
        }
        throw new TickworkError('PLUGIN_INSTALL_FAILED', `PluginHost.install: "${plugin.name}" threw ${cause}`, {
          cause,
        });
      } finally {
        this.#installing = null;
      }
    }
    this.#requireAlive();
    this.#context = context;
  }

  #requireAlive(options?: ErrorOptions): void {
    if (this.#scope.destroyed) {
      throw new TickworkError('DISPOSED', 'PluginHost.install: it is destroyed. Make a new one.', options);
    }
  }

  #createContext(plugin: Plugin, plugins: readonly Plugin[]): PluginContext {
    const values = this.#values;
    const scope = this.#scope.track(new DestroyScope());
    const controller = new AbortController();
    this.#scope.track(() => controller.abort());

    const requireOpen = (method: string): void => {
      if (this.#installing === plugin) return;
      throw new TickworkError(
        'CONTEXT_SEALED',
        `context.${method}: the context of "${plugin.name}" is sealed. Call it during that plugin's install.`,
      );
    };
    const requireValue = <Value>(method: string, { name }: Capability<Value>): Value => {
      requireOpen(method);
      if (values.has(name)) return values.get(name) as Value;
      throw new TickworkError(
        'MISSING_CAPABILITY',
        `context.${method}: "${plugin.name}" needs "${name}". Provide it, or depend on a plugin that does.`,
      );
    };

    return {
      scope,
      signal: controller.signal,
      plugins,
      get capabilities(): string[] {
        return [...values.keys()];
      },
      get: <Value>({ name }: Capability<Value>) => {
        requireOpen('get');
        return values.get(name) as Value | undefined;
      },
      require: (token) => requireValue('require', token),
      provide: (token, value) => {
        requireOpen('provide');
        this.provide(token, value);
      },
      addSystem: (system, options) => {
        const systems = requireValue('addSystem', SYSTEMS);
        // Tracked before it is added, so it is destroyed even if it is refused or comes after the teardown.
        if (destructorOf(system)) scope.track(system as Destroyable);
        if (scope.destroyed) return system;
        scope.track(() =>
          systems.hasDestroyed(system) ? scope.untrack(system as Destroyable) : systems.remove(system),
        );
        return systems.add(system, options);
      },
    };
  }
}

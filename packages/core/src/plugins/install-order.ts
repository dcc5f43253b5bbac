import { describeValue, refuseArgument } from '../arguments.js';
import { dependencyOrder } from '../dependency-order.js';
import { TickworkError } from '../errors.js';
import type { Plugin, PluginDependency } from './plugin.js';
import { satisfies } from './version-range.js';

const CALL = 'PluginHost.install';

function checkShape(plugin: Plugin): void {
  if (typeof plugin?.name !== 'string' || typeof plugin.install !== 'function') {
    refuseArgument(CALL, 'plugin', plugin, 'an object with a name and install()');
  }
  const dependencies = plugin.dependencies ?? [];
  if (!Array.isArray(dependencies) || dependencies.some((each) => typeof (each?.name ?? each) !== 'string')) {
    refuseArgument(CALL, `dependencies of "${plugin.name}"`, dependencies, 'an array of names or { name, range }');
  }
}

/** Checks that the plugins fit together, and orders them: always the earliest whose dependencies are installed. */
export function installOrder(plugins: readonly Plugin[]): Plugin[] {
  const byName = new Map<string, Plugin>();
  for (const plugin of plugins) {
    if (__DEV__) checkShape(plugin);
    if (byName.has(plugin.name)) {
      throw new TickworkError('DUPLICATE_PLUGIN', `${CALL}: two plugins are named "${plugin.name}". List only one.`);
    }
    byName.set(plugin.name, plugin);
  }

  const dependenciesOf = (plugin: Plugin): Plugin[] =>
    (plugin.dependencies ?? []).flatMap((dependency) => {
      const { name, range, optional }: PluginDependency =
        typeof dependency === 'string' ? { name: dependency } : dependency;
      const found = byName.get(name);
      const need = `${CALL}: "${plugin.name}" needs "${name}"`;
      if (!found && !optional) throw new TickworkError('MISSING_DEPENDENCY', `${need}. Add it to the plugins.`);
      if (found && range && !satisfies(`${found.version}`, range)) {
        throw new TickworkError(
          'VERSION_MISMATCH',
          `${need} ${range}, but its version is ${describeValue(found.version)}. Change the version or the range.`,
        );
      }
      return found ?? [];
    });
  return dependencyOrder(new Map(plugins.map((plugin) => [plugin, dependenciesOf(plugin)])), CALL, 'PLUGIN_CYCLE');
}

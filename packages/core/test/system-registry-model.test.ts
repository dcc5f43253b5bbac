import { Scheduler, SystemRegistry } from '@tickwork/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const IDS = [0, 1, 2, 3, 4, 5];
const PHASES = ['fixedUpdate', 'update'];
const { time } = new Scheduler();

/** The rules, written with plain lists and no thought for speed. */
class Model {
  entries = [];
  changes = [];
  inFrame = false;
  events = [];

  find = (id) => this.entries.find((entry) => entry.id === id);
  has = (id) => this.find(id)?.state === 'active';

  add(id, options) {
    if (this.find(id)?.state === 'removed') this.apply(this.find(id));
    if (this.find(id)) return;
    this.entries.push({ id, state: 'buffered', ...options });
    this.change(this.find(id));
  }

  remove(id) {
    const entry = this.find(id);
    if (entry?.state === 'buffered') this.entries = this.entries.filter((other) => other !== entry);
    if (entry?.state !== 'active') return false;
    entry.state = 'removed';
    this.change(entry);
    return true;
  }

  change(entry) {
    if (this.inFrame) this.changes.push(entry);
    else this.apply(entry);
  }

  apply(entry) {
    if (!this.entries.includes(entry)) return;
    this.events.push(`${entry.state === 'removed' ? '-' : '+'}${entry.id}`);
    if (entry.state === 'removed') this.entries = this.entries.filter((other) => other !== entry);
    else entry.state = 'active';
  }

  endFrame() {
    this.inFrame = false;
    for (const entry of this.changes.splice(0)) this.apply(entry);
  }

  /** The order of a phase, or null for a cycle. */
  sorted(phase) {
    const left = this.entries.filter((entry) => entry.state !== 'buffered' && entry.phases.includes(phase));
    const order = [];
    while (left.length) {
      const free = left.filter(
        (entry) => !left.some(({ id, before }) => entry.after.includes(id) || before.includes(entry.id)),
      );
      if (!free.length) return null;
      const next = free.reduce((best, entry) => (entry.order < best.order ? entry : best));
      order.push(...left.splice(left.indexOf(next), 1));
    }
    return order;
  }
}

const anyId = fc.constantFrom(...IDS);
const edges = fc.oneof(
  { weight: 3, arbitrary: fc.constant([]) },
  { weight: 1, arbitrary: fc.array(anyId, { maxLength: 2 }) },
);
const options = fc.record({
  order: fc.nat(2),
  before: edges,
  after: edges,
  phases: fc.subarray(PHASES, { minLength: 1 }),
});
const add = fc.record({ type: fc.constant('add'), id: anyId, options });
const remove = fc.record({ type: fc.constant('remove'), id: anyId });
// While a phase runs, the system `actor` makes the changes in `edits`.
const run = fc.record({
  type: fc.constant('run'),
  phase: fc.constantFrom(...PHASES),
  actor: anyId,
  edits: fc.array(fc.oneof(add, remove), { maxLength: 3 }),
});
const commands = fc.array(fc.oneof(add, add, remove, run, fc.constant({ type: 'frame' })), {
  maxLength: 60,
  size: 'max',
});

test('SystemRegistry behaves as its model under any sequence of calls', () => {
  const property = fc.property(commands, (list) => {
    const [registry, model] = [new SystemRegistry(), new Model()];
    const events = [];
    let running = null;
    const act = (id) => {
      events.push(`run ${id}`);
      if (id === running.actor) running.edits.forEach(editRegistry);
    };
    const systems = IDS.map((id) => ({
      id,
      fixedUpdate: () => act(id),
      update: () => act(id),
      destroy: () => events.push(`destroy ${id}`),
    }));
    const systemsOf = (ids) => ids.map((id) => systems[id]);
    const editRegistry = ({ id, options }) =>
      options
        ? registry.add(systems[id], { ...options, before: systemsOf(options.before), after: systemsOf(options.after) })
        : events.push(registry.remove(systems[id]));
    const editModel = ({ id, options }) => (options ? model.add(id, options) : model.events.push(model.remove(id)));
    registry.onAdd.add(({ id }) => events.push(`+${id}`));
    registry.onRemove.add(({ id }) => events.push(`-${id}`));

    for (const command of list) {
      if (command.type === 'frame' && model.inFrame) {
        registry.endFrame();
        model.endFrame();
      } else if (command.type === 'frame') {
        registry.beginFrame();
        model.inFrame = true;
      } else if (command.type === 'run') {
        running = command;
        const order = model.sorted(command.phase);
        if (order) registry.run(command.phase, time);
        else expect(() => registry.run(command.phase, time)).toThrow('cycle');
        for (const entry of order ?? []) {
          if (entry.state !== 'active') continue;
          model.events.push(`run ${entry.id}`);
          if (entry.id === command.actor) command.edits.forEach(editModel);
        }
      } else {
        editRegistry(command);
        editModel(command);
      }
      expect([events.splice(0), systems.map((system) => registry.has(system)), registry.size]).toEqual([
        model.events.splice(0),
        IDS.map(model.has),
        IDS.filter(model.has).length,
      ]);
    }
    registry.destroy();
    const remaining = model.entries.filter(({ state }) => state !== 'removed');
    expect([events, registry.size]).toEqual([remaining.map(({ id }) => `destroy ${id}`).reverse(), 0]);
  });
  fc.assert(property, { seed: 2, numRuns: 1000 });
});

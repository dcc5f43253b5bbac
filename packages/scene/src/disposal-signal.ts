import { Signal, type SignalListener } from '@tickwork/core';

/**
 * The signal of an object's disposal. Renderers and physics free their side of the object in its listeners, so unlike
 * other signals it reaches every listener even when one throws.
 */
export class DisposalSignal<Subject> extends Signal<[Subject]> {
  /** A listener is removed as it is called, which is what lets {@link finish} go on after it. */
  override add(listener: SignalListener<[Subject]>): () => void {
    return this.once(listener);
  }

  /** Calls every listener, destroys the signal, and then throws the first listener's error. */
  finish(subject: Subject): void {
    const failures: unknown[] = [];
    for (let attempts = this.count; attempts > 0; attempts--) {
      try {
        this.dispatch(subject);
        break;
      } catch (error) {
        failures.push(error);
      }
    }
    this.destroy();
    if (failures.length > 0) throw failures[0];
  }
}

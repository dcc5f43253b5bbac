import type { LocalFile } from '@tickwork/assets';
import { element } from '../dom.js';
import { createDropTarget, createPickers } from './file-inputs.js';
import { describeError, Messages } from './messages.js';

/** It may be async. What it throws is shown, unless that is an abort. */
type Handler<Value> = (value: Value) => unknown;

/** What the user chose in an example. It outlives a change of backend. */
export interface Choices {
  /** The value of the control with this label, if it was changed. */
  get(label: string): string | null;
  set(label: string, value: string): void;
  files: LocalFile[] | null;
}

export interface SliderOptions {
  min: number;
  max: number;
  value: number;
  /** Default 1. */
  step?: number;
}

export interface Select {
  readonly value: string;
  /** Replaces the options and marks one as chosen, without calling the handler. */
  show(options: readonly string[], value: string): void;
  /** Replaces the options and chooses the first. */
  setOptions(options: readonly string[]): void;
}

/**
 * An example's controls and messages. A slider, select or toggle calls its handler at once with its first value, which
 * the page's address may override, and again on each change. Every string is shown as text.
 */
export class Ui {
  /** Goes under the picture. */
  readonly bar: HTMLElement;
  /** Goes over the picture. */
  readonly overlay: HTMLElement;

  readonly #choices: Choices;
  readonly #controls = element('div', { className: 'controls' });
  readonly #status = element('p', { className: 'status', role: 'status' });
  readonly #progress = element('progress', { ariaLabel: 'Loading', hidden: true });
  readonly #messages = new Messages();
  readonly #pending = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();
  #isUserActing = false;

  constructor(choices: Choices) {
    this.#choices = choices;
    this.bar = element('div', { className: 'bar' }, this.#controls, this.#status);
    this.overlay = element('div', { className: 'overlay' }, this.#progress, this.#messages.element);
  }

  slider(label: string, { min, max, step = 1, value }: SliderOptions, onChange: Handler<number>): void {
    const input = element('input', { type: 'range', min: `${min}`, max: `${max}`, step: `${step}` });
    const readout = element('span', { className: 'readout', ariaHidden: 'true' });
    const chosen = Number.parseFloat(this.#choices.get(label) ?? '');
    // The input clamps it, and rounds it to a step.
    input.value = `${Number.isFinite(chosen) ? chosen : value}`;
    this.#addField(label, input, () => {
      readout.textContent = input.valueAsNumber.toLocaleString('en-US');
      return onChange(input.valueAsNumber);
    }).append(readout);
  }

  toggle(label: string, value: boolean, onChange: Handler<boolean>): void {
    const checked = (this.#choices.get(label) ?? `${value}`) === 'true';
    const input = element('input', { type: 'checkbox', role: 'switch', checked });
    this.#addField(label, input, () => onChange(input.checked));
  }

  select(label: string, options: readonly string[], onChange: Handler<string>): Select {
    const input = element('select');
    const fill = (values: readonly string[]): void => {
      input.replaceChildren(...values.map((value) => element('option', { value }, value)));
      const chosen = this.#choices.get(label);
      if (this.#isUserActing) this.#choices.set(label, input.value);
      else if (chosen !== null && values.includes(chosen)) input.value = chosen;
    };
    fill(options);
    this.#addField(label, input, () => onChange(input.value));
    return {
      get value(): string {
        return input.value;
      },
      show: (values, value): void => {
        this.#choices.set(label, value);
        fill(values);
        input.value = value;
      },
      setOptions: (values): void => {
        fill(values);
        this.run(() => onChange(input.value));
      },
    };
  }

  button(label: string, onClick: () => unknown): void {
    this.#controls.append(element('button', { type: 'button', onclick: () => this.#act(onClick) }, label));
  }

  /**
   * Takes files and folders, picked or dropped. `onFiles` resolves to all the files that are now in use, and after a
   * change of backend gets those again, as a repeat.
   */
  files(hint: string, onFiles: (files: LocalFile[], isRepeat: boolean) => Promise<LocalFile[]>): void {
    let latest: Promise<LocalFile[]>;
    const receive = (listing: Promise<LocalFile[]>): void => {
      latest = listing;
      this.run(async () => {
        const files = await listing;
        if (listing !== latest || this.#closing.signal.aborted) return;
        this.#act(async () => {
          const kept = await onFiles(files, false);
          if (!this.#closing.signal.aborted) this.#choices.files = kept;
        });
      });
    };
    // First, since on a phone the later controls are scrolled out of sight.
    this.#controls.prepend(createPickers(receive));
    this.overlay.append(createDropTarget(hint, receive, this.#closing.signal));
    const { files } = this.#choices;
    if (files) this.run(() => onFiles(files, true));
  }

  /** Shows a line of text beside the controls. */
  status(text: string): void {
    this.#status.textContent = this.#status.title = text;
  }

  /** Shows a bar, filled from 0 to 1, until the work under way is done: the start and any handlers, or else up to 1. */
  progress(fraction: number): void {
    this.#progress.value = fraction;
    this.#progress.hidden = this.#pending.size === 0 && fraction >= 1;
  }

  /** Shows an error until it is dismissed or a control is used. With `retry`, it has a button that calls that. */
  error(error: unknown, retry?: () => unknown): void {
    this.#messages.add('error', describeError(error), retry && (() => this.retry(retry)));
  }

  /** Calls `work` in place of the messages, and offers to again if it fails. */
  retry(work: () => unknown): void {
    this.#act(async () => {
      try {
        await work();
      } catch (error) {
        this.error(error, work);
      }
    });
  }

  /** Shows a warning likewise. */
  warn(text: string): void {
    this.#messages.add('warn', text);
  }

  /** Starts `work` now, shows what it throws, and counts it in {@link settled}. */
  run(work: () => unknown): void {
    const task = (async (): Promise<unknown> => work())()
      .catch((error: unknown) => {
        if ((error as Error | null)?.name !== 'AbortError') this.error(error);
      })
      .finally(() => {
        this.#pending.delete(task);
        if (this.#pending.size === 0) this.#progress.hidden = true;
      });
    this.#pending.add(task);
  }

  /** Resolves when no work is under way. */
  async settled(): Promise<void> {
    while (this.#pending.size > 0) await Promise.all(this.#pending);
  }

  /** The page calls it. */
  destroy(): void {
    this.#closing.abort();
    this.bar.remove();
    this.overlay.remove();
  }

  #addField(label: string, input: HTMLInputElement | HTMLSelectElement, apply: () => unknown): HTMLElement {
    const remember = (): void => {
      const isToggle = input instanceof HTMLInputElement && input.type === 'checkbox';
      this.#choices.set(label, isToggle ? `${input.checked}` : input.value);
    };
    input.oninput = (): void => this.#act(apply);
    // Not on each step of a drag: browsers ration changes of the address.
    input.onchange = remember;
    const field = this.#controls.appendChild(element('label', { className: 'field' }, label, input));
    this.run(apply);
    return field;
  }

  #act(work: () => unknown): void {
    this.#messages.clear();
    this.#isUserActing = true;
    this.run(work);
    this.#isUserActing = false;
  }
}

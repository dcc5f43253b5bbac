import { log } from '@tickwork/core';
import type { FailureReport } from '../errors.js';
import type { FrameLoop } from '../frame/frame-loop.js';
import type { ApplicationOptions } from '../options.js';
import { animationFrameDriver, hasAnimationFrames } from './animation-frame-driver.js';
import type { Driver } from './driver.js';

const MOST_FAILURES_IN_A_ROW = 3;

interface Attachment {
  detach?: () => void;
  failuresInARow: number;
}

/** Whether an application is running, which driver steps it, and what becomes of a driven frame's failure. */
export class Runner {
  running = false;

  readonly #loop: FrameLoop;
  readonly #driver: Driver | 'auto' | 'manual';
  readonly #report: FailureReport;
  readonly #isLogged: boolean;
  #attachment: Attachment | null = null;

  constructor(loop: FrameLoop, { driver, renderer, onError }: ApplicationOptions, report: FailureReport) {
    this.#loop = loop;
    const choice = driver ?? 'auto';
    this.#driver = choice === 'auto' && !renderer ? 'manual' : choice;
    this.#report = report;
    this.#isLogged = !onError;
  }

  start(): void {
    if (this.running) return;
    this.running = true;
    const driver = this.#driver === 'auto' && hasAnimationFrames() ? animationFrameDriver() : this.#driver;
    if (typeof driver === 'object') this.#attach(driver);
  }

  stop(): void {
    this.running = false;
    this.detach();
  }

  /** Leaves the stepping to the host. */
  detach(): void {
    const attachment = this.#attachment;
    this.#attachment = null;
    attachment?.detach?.();
  }

  #attach(driver: Driver): void {
    const attachment: Attachment = { failuresInARow: 0 };
    this.#attachment = attachment;
    try {
      attachment.detach = driver.attach((elapsed) => this.#runDrivenFrame(attachment, elapsed));
    } catch (error) {
      this.stop();
      throw error;
    }
    // A driver may step from inside attach, and that frame may have stopped the application.
    if (this.#attachment !== attachment) attachment.detach?.();
  }

  #runDrivenFrame(attachment: Attachment, elapsed: number): void {
    if (this.#attachment !== attachment) return;
    try {
      this.#loop.requireSteppable(elapsed);
      this.#loop.step(elapsed);
      attachment.failuresInARow = 0;
    } catch (error) {
      const givesUp = ++attachment.failuresInARow >= MOST_FAILURES_IN_A_ROW && this.#attachment === attachment;
      if (givesUp) this.stop();
      this.#report('a frame', error);
      if (givesUp && this.#isLogged) {
        log.warn(`Application: stopped after ${MOST_FAILURES_IN_A_ROW} failed frames. Fix the cause and call start().`);
      }
    }
  }
}

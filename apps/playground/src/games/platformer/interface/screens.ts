// What leads from one level to the next: pausing, winning, restarting and watching a run again.
import type { Recording } from '@tickwork/replay';
import type { CourseName } from '../courses.js';
import type { Game } from '../game.js';
import type { Run } from '../run.js';
import { formatTime } from './format.js';
import type { Menu } from './menu.js';

/** How long the hero cheers before the menu comes. */
const CHEER_SECONDS = 2;

export class Screens {
  /** The current level's winning run, once there is one. */
  recording: Recording | null = null;
  readonly #game: Game;
  readonly #menu: Menu;
  readonly #onError: (error: unknown) => void;

  constructor(game: Game, menu: Menu, onError: (error: unknown) => void) {
    this.#game = game;
    this.#menu = menu;
    this.#onError = onError;
    const { app, levels, replay } = game;
    levels.onChange.add((level) => {
      menu.close();
      app.resume();
      replay.record();
      level.scope.track(() => {
        (replay.recording ? replay.stopRecording() : this.recording)?.dispose();
        this.recording = null;
      });
      const { next } = this.#run.course;
      // If this fails, opening it tries again and reports.
      if (next) levels.preload(next).catch(() => {});
    });
  }

  update(): void {
    const { app, controls, touch, levels, replay } = this.#game;
    touch.visible = !this.#menu.isOpen;
    if (levels.opening !== null || levels.current === null) return;
    const { wonAt, clock } = this.#run.state;
    if (wonAt !== null && clock - wonAt > CHEER_SECONDS && !replay.playing) {
      if (!this.#menu.isOpen) this.#showResult();
    } else if (controls.frame.pause.pressed && app.paused) {
      this.#menu.close();
      app.resume();
    } else if (controls.frame.pause.pressed) {
      this.pause();
    }
  }

  pause(): void {
    const { app, audio } = this.#game;
    if (this.#menu.isOpen) return;
    app.pause();
    this.#menu.open('Paused', this.#run.course.title, {
      Resume: () => app.resume(),
      Restart: () => this.#open(this.#run.level.name as CourseName),
      [audio.master.muted ? 'Sound on' : 'Sound off']: () => {
        audio.master.muted = !audio.master.muted;
        this.pause();
      },
    });
  }

  get #run(): Run {
    return this.#game.run as Run;
  }

  #showResult(): void {
    const { replay } = this.#game;
    const { course, state, allCogs, level } = this.#run;
    if (replay.recording) this.recording = replay.stopRecording();
    const summary = `${state.cogs} of ${allCogs} cogs in ${formatTime(state.stopwatch)}`;
    this.#menu.open(course.next ? 'Level clear!' : 'You win!', summary, {
      [course.next ? 'Next level' : 'Play again']: () => this.#open(course.next ?? 'meadow'),
      'Watch replay': () => replay.play(this.recording as Recording),
      Restart: () => this.#open(level.name as CourseName),
    });
  }

  #open(name: CourseName): void {
    this.#game.levels.open(name).catch((error: unknown) => {
      this.#onError(error);
      if (this.#game.app.paused) this.pause();
    });
  }
}

import type { System } from '@tickwork/core';
import type { Recording } from '@tickwork/replay';
import { FIRST_LEVEL, type Game } from '../game.js';
import type { Trip } from '../trip.js';
import type { Hud } from './hud.js';
import type { Menu } from './menu.js';

/** How long the fox cheers before the menu comes. */
const CHEER_SECONDS = 1.5;

/** Leads from the title through the levels, pauses, and keeps the last trip to watch again. */
export class Flow implements System {
  readonly name = 'flow';
  /** The current level's trip, once it has ended at the door. */
  recording: Recording | null = null;

  constructor(
    private readonly game: Game,
    readonly hud: Hud,
    readonly menu: Menu,
    private readonly onError: (error: unknown) => void,
  ) {
    game.levels.onChange.add((level) => {
      game.replay.record();
      level.onExit.add(() => {
        this.#keepRecording()?.dispose();
        this.recording = null;
      });
      this.#resume();
      // If this fails, so will opening it, and that is reported.
      const next = game.trip?.settings.next;
      if (next) game.levels.preload(next).catch(() => {});
    });
  }

  update(): void {
    const { trip, controls, replay, levels, touch } = this.game;
    if (trip === null || levels.opening !== null) return;
    const { homeAt, clock } = trip.state;
    const isOver = homeAt !== null && clock > homeAt + CHEER_SECONDS && !replay.playing;
    if (this.menu.title === 'Paused' && controls.frame.pause.pressed) this.#resume();
    else if (this.menu.title) this.menu.steer(controls);
    else if (isOver) this.#showResult(trip);
    else if (controls.frame.pause.pressed) this.pause();
    this.hud.show(trip);
    touch.visible = !this.menu.title;
  }

  showTitle(): void {
    this.game.app.pause();
    const hint =
      this.game.controls.device === 'touch' ? 'Left thumb runs, right jumps' : 'Arrows to run, Space to jump';
    this.menu.open('Glimmerwood', hint, { Play: () => this.#resume() });
  }

  pause(): void {
    const { app, audio, levels } = this.game;
    if (this.menu.title || levels.current === null) return;
    const { name } = levels.current;
    app.pause();
    this.menu.open('Paused', 'Down and jump drops off a plank', {
      Resume: () => this.#resume(),
      Restart: () => this.#open(name),
      [`Sound: ${audio.master.muted ? 'off' : 'on'}`]: () => {
        audio.master.muted = !audio.master.muted;
        this.pause();
      },
    });
  }

  #resume(): void {
    this.menu.close();
    this.game.app.resume();
  }

  #keepRecording(): Recording | null {
    if (this.game.replay.recording) this.recording = this.game.replay.stopRecording();
    return this.recording;
  }

  #showResult({ state, settings, allGems, level }: Trip): void {
    const recording = this.#keepRecording() as Recording;
    const { next } = settings;
    this.menu.open(
      next ? 'Level clear!' : 'Home at last!',
      `${state.gems} of ${allGems} gems in ${state.homeAt?.toFixed(1)} seconds`,
      {
        [next ? 'Next level' : 'Play again']: () => this.#open(next ?? FIRST_LEVEL),
        Restart: () => this.#open(level.name),
        'Watch replay': () => this.game.replay.play(recording),
      },
    );
  }

  #open(name: string): void {
    this.game.levels.open(name).catch((error: unknown) => {
      this.onError(error);
      this.pause();
    });
  }
}

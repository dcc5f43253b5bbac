import type { System, TimeState } from '@tickwork/core';
import type { Body2D, Character2D, PhysicsWorld2D } from '@tickwork/physics-2d';
import { Node2D } from '@tickwork/sprites';
import type { Controls } from '../controls.js';
import type { Trip } from '../trip.js';

/** The group of what the fox can jump up through. */
export const PLANKS = 2;

// In pixels and seconds.
const RUN_SPEED = 105;
const ACCELERATION = { onGround: 1100, inAir: 700 };
const JUMP_SPEED = 300;
/** A jump that is let go of rises no faster. */
const HOP_SPEED = 130;
const FASTEST_FALL = 340;
/** A jump counts this long after leaving a ledge, and this long before landing. */
const LENIENCE = 0.1;
const DAZE = 0.7;

/** How the hero moves, gets hurt and comes back. */
export class Fox implements System {
  readonly name = 'fox';
  readonly body: Character2D;
  readonly #trip: Trip;
  readonly #controls: Controls;

  constructor(trip: Trip, world: PhysicsWorld2D, controls: Controls) {
    const [{ x, y }] = trip.objectsOf('start');
    const node = trip.actors.add(new Node2D({ name: 'fox', x, y, zIndex: 1 }));
    this.body = world.addCharacter(node, { width: 10, height: 14, offset: 7, stepHeight: 3, oneWayMask: PLANKS });
    this.#trip = trip;
    this.#controls = controls;
    trip.state.lantern = { x, y };
  }

  get isPlaying(): boolean {
    return this.#trip.state.hurtAt === null && this.#trip.state.homeAt === null;
  }

  /** Calls `react` each time that the fox runs into a sensor. */
  onReaching(sensor: Body2D, react: () => void): void {
    sensor.onTriggerEnter.add((other) => other === this.body && this.isPlaying && react());
  }

  launch(speed: number): void {
    this.body.verticalSpeed = speed;
    Object.assign(this.#trip.state.fox, { lastFooting: -1, isJumping: false });
  }

  hurt(cue: 'hurt' | 'splash'): void {
    const { state, cues } = this.#trip;
    state.hurtAt = state.clock;
    state.fox.speed *= -0.6;
    this.launch(cue === 'hurt' ? 190 : -40);
    cues.emit(cue, this.body.node);
  }

  fixedUpdate({ fixedDeltaTime }: TimeState): void {
    const { body } = this;
    const { state, map } = this.#trip;
    state.clock += fixedDeltaTime;
    if (this.isPlaying && body.node.y > map.area.height - 4) this.hurt('splash');
    if (state.hurtAt !== null && state.clock > state.hurtAt + DAZE) this.#comeBack();
    this.#run(this.isPlaying ? this.#controls.step.move.x : 0, fixedDeltaTime);
    if (this.isPlaying) this.#jump();
    body.verticalSpeed = Math.max(body.verticalSpeed, -FASTEST_FALL);
  }

  #run(push: number, seconds: number): void {
    const { fox } = this.#trip.state;
    // Up and down are other actions, so holding one of them as well must not slow the fox.
    const wanted = Math.min(Math.max(push * Math.SQRT2, -1), 1) * RUN_SPEED;
    const most = ACCELERATION[this.body.grounded ? 'onGround' : 'inAir'] * seconds;
    fox.speed += Math.min(Math.max(wanted - fox.speed, -most), most);
    this.body.walk(fox.speed);
  }

  #jump(): void {
    const { body } = this;
    const { state, cues } = this.#trip;
    const { fox, clock } = state;
    const { jump, move } = this.#controls.step;
    if (body.grounded && body.verticalSpeed <= 0) {
      if (clock > fox.lastFooting + LENIENCE) cues.emit('land', body.node);
      fox.lastFooting = clock;
    }
    if (jump.pressed && move.y < -0.7 && body.dropThrough()) return;
    if (jump.pressed) fox.lastPress = clock;
    if (clock < Math.min(fox.lastPress, fox.lastFooting) + LENIENCE) {
      this.launch(JUMP_SPEED);
      Object.assign(fox, { lastPress: -1, isJumping: true });
      cues.emit('jump', body.node);
    } else if (fox.isJumping && !jump.down) {
      body.verticalSpeed = Math.min(body.verticalSpeed, HOP_SPEED);
    }
  }

  #comeBack(): void {
    const { state } = this.#trip;
    this.body.teleport(state.lantern.x, state.lantern.y).setVelocity(0, 0);
    state.fox.speed = 0;
    state.hurtAt = null;
    state.mishaps++;
  }
}

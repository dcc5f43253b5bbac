// Gives another process the players, layers and playbacks that play has made and that a game's state refers to.

import type { HandleRecipe } from '@tickwork/scene';
import { SceneNode } from '@tickwork/scene';
import { AnimationClip } from '../clips/animation-clip.js';
import { ANIMATION } from '../timing/animation-system.js';
import { handleKinds, unlisted } from '../timing/fixed-state.js';
import { AnimationLayer } from './animation-layer.js';
import type { AnimationPlayer } from './animation-player.js';
import { Playback } from './playback.js';
import type { LoopMode } from './playback-options.js';

type LayerData = [isBase: boolean, name: string, additive: boolean, mask: [string, number][] | null];
type PlaybackData = [names: (string | undefined)[], numbers: number[], loop: LoopMode];

export function addPlayerHandles(Player: typeof AnimationPlayer): void {
  /** What has ended may have outlived its character. */
  const createOrphan = (): AnimationPlayer => new Player(new SceneNode());

  handleKinds.set('player', {
    describe: (target, isLive) =>
      target instanceof Player && (isLive || target.isRootsOwn)
        ? { owners: [target.root], data: target.isRootsOwn }
        : undefined,
    make({ owners: [root], data: isRootsOwn }, mayTake): object {
      if (!(root instanceof SceneNode) || root.disposed) return createOrphan();
      const own = isRootsOwn && (root as { animation?: AnimationPlayer }).animation;
      if (own) return own;
      const listed = (root.scene && ANIMATION.find(root.scene)?.state.members) || [];
      const present = [...(unlisted.get(root) ?? []), ...listed].find(
        (each) => each instanceof Player && each.root === root && !each.isRootsOwn && mayTake(each),
      );
      return present ?? new Player(root, { clock: 'fixed' });
    },
  });

  handleKinds.set('layer', {
    describe(target): HandleRecipe<LayerData> | undefined {
      if (!(target instanceof AnimationLayer)) return;
      const { player, name, additive, mask } = target;
      return { owners: [player], data: [target === player.layers[0], name, additive, mask && [...mask]] };
    },
    make({ owners: [owner], data: [isBase, name, additive, mask] }: HandleRecipe<LayerData>, mayTake): object {
      const player = owner instanceof Player ? owner : createOrphan();
      const [base, ...others] = player.layers;
      if (isBase) return base;
      const present = others.find((layer) => layer.name === name && layer.additive === additive && mayTake(layer));
      return present ?? new AnimationLayer(player, name, additive, mask && new Map(mask));
    },
  });

  handleKinds.set('playback', {
    describe(target): HandleRecipe<PlaybackData> | undefined {
      if (!(target instanceof Playback)) return;
      const clips = [target.clip, target.reference?.clip];
      const names = clips.map((clip) => clip?.name);
      return { owners: [target.layer, ...clips], data: [names, target.saveNumbers(), target.loop] };
    },
    make({ owners: [owner, ...found], data: [names, numbers, loop] }: HandleRecipe<PlaybackData>): object {
      const layer = owner instanceof AnimationLayer ? owner : createOrphan().layers[0];
      const [clip, reference] = names.map((name, index) => {
        if (name === undefined) return null;
        const own = found[index];
        if (own instanceof AnimationClip && !own.disposed) return own;
        return layer.player.clips.find(name) ?? new AnimationClip({ name, tracks: [] });
      });
      const playback = layer.bind(clip as AnimationClip, reference);
      playback.load(numbers, loop);
      playback.leave();
      return playback;
    },
  });
}

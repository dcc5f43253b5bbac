// Sets each game up, loads what the first process wrote, and tells what it then sees.
import { Recording, Snapshot } from '@tickwork/replay';
import { createGame, STEPS, SWAP_STEP } from './game.js';

async function withGame(seed, work) {
  const game = await createGame(seed);
  try {
    return await work(game);
  } finally {
    game.app.disposeAll();
  }
}

async function answer({ seed, saves, inputs, recording }) {
  const loaded = [];
  for (const bytes of saves) {
    await withGame(seed, async ({ replay, look }) => {
      const save = Snapshot.fromBytes(bytes);
      const goOn = (to) => {
        loaded.push([replay.step, look()]);
        replay.resimulate({ to, inputs: (step) => inputs[step] });
        loaded.push([to, look()]);
      };
      if (save.step <= SWAP_STEP) {
        replay.restore(save);
        return goOn(SWAP_STEP);
      }
      // Into a fresh game, and then into one that has been played. This holds the set-up's nodes that play removes.
      replay.snapshot();
      for (let round = 0; round < 2; round++) {
        await replay.restoreAsync(save);
        goOn(STEPS);
      }
    });
  }
  if (!recording) return { loaded, divergence: null };
  return withGame(seed, async ({ replay, look }) => {
    replay.play(Recording.fromBytes(recording));
    for (const step of [STEPS, 40]) {
      await replay.seekAsync(step);
      loaded.push([step, look()]);
    }
    return { loaded, divergence: replay.divergence };
  });
}

process.on('message', (question) =>
  answer(question).then(
    (reply) => process.send(reply),
    (error) => process.send({ error: error.stack }),
  ),
);

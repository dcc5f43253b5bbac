import { TickworkError } from '@tickwork/core';

/**
 * Makes a function that loads a build once, and tries again after a failure. Two overlapping calls of Rapier's own
 * `init` would each make an instance, and break the first.
 */
export function createLoader<Build extends { init(): Promise<void> }>(
  worldName: string,
  buildName: string,
  download: () => Promise<Build>,
): () => Promise<Build> {
  let loading: Promise<Build> | null = null;
  const load = async (): Promise<Build> => {
    const build = await download();
    await build.init();
    return build;
  };
  return () => {
    loading ??= load().catch((cause) => {
      loading = null;
      throw new TickworkError(
        'SOLVER_UNAVAILABLE',
        `${worldName}.initialize: the "${buildName}" solver did not load: ${cause}. Check the connection, and that the ` +
          "page's content security policy allows 'wasm-unsafe-eval'.",
        { cause },
      );
    });
    return loading;
  };
}

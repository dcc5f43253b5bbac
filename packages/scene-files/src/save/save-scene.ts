import type { AssetManager } from '@tickwork/assets';
import { TickworkError } from '@tickwork/core';
import { Mesh, SceneNode } from '@tickwork/scene';
import type { ScenePhysics } from '../attachments/attachment.js';
import { FILE_FIELDS, type Fields, FORMAT, omit, VERSION } from '../format.js';
import { prefabInstances, sourceFiles, UnknownResource } from '../provenance.js';
import type { SceneFile } from '../scene-file.js';
import { Baselines } from './baselines.js';
import { Ids } from './ids.js';
import { NodeWriter } from './node-writer.js';
import { ResourceWriter, type Saving } from './resource-writer.js';
import { type Id, toText } from './text.js';

/** What {@link saveScene} takes. */
export interface SaveSceneOptions {
  /** The world that has the nodes' bodies, or null if there is none. It must be given, so that no body is overlooked. */
  physics: ScenePhysics | null | undefined;
  /** Loads the assets again that the nodes use, to find what was changed. Nodes that use any need it. */
  assets?: AssetManager | null;
  /** Where the file will be: a URL, or an absolute path. Assets' URLs are relative to it. Default: where the root came from. */
  url?: string | URL;
  /** Chooses nodes to leave out with their descendants, such as a HUD. */
  leaveOut?(node: SceneNode): boolean;
  /** Is told of each thing that a file cannot hold, and the rest is saved. Without it, such things make the save fail. */
  onLoss?(problem: string): void;
}

const MOST_LISTED = 20;

/**
 * Resolves to the text of a scene file that has a node and its descendants. Rejects with `CANNOT_SAVE`, which names
 * them, if they have things that a file cannot hold.
 */
export async function saveScene(root: SceneNode, options: SaveSceneOptions): Promise<string> {
  if (!(root instanceof SceneNode) || root.disposed || !options || !('physics' in options)) {
    throw new TickworkError(
      'INVALID_ARGUMENT',
      'saveScene: pass a live node, and { physics }: the world that has its bodies, or null.',
    );
  }
  if (options.url !== undefined && !/^([a-z][a-z\d+.-]*:|[/\\])/i.test(String(options.url))) {
    throw new TickworkError(
      'INVALID_ARGUMENT',
      `saveScene: url is "${options.url}". Pass a whole URL, or an absolute path.`,
    );
  }
  const fetching = fetchComputedTables(root);
  if (fetching.length > 0) await Promise.all(fetching);
  const baselines = new Baselines();
  try {
    // Each attempt reads the nodes at one moment, so the game may run on while assets are loaded between attempts.
    for (;;) {
      if (root.disposed)
        throw new TickworkError(
          'DISPOSED',
          'saveScene: the node was disposed before the save was done. Await the save first.',
        );
      const text = attempt(root, options, baselines);
      if (text !== null) return text;
      if (!options.assets) {
        const [{ url }] = baselines.missing;
        throw new TickworkError(
          'INVALID_ARGUMENT',
          `saveScene: the nodes use ${url}. Pass { assets }, an AssetManager that can load it.`,
        );
      }
      await baselines.fetchMissing(options.assets);
    }
  } finally {
    baselines.dispose();
  }
}

/** A compute buffer's `data` lags behind the GPU until it is saved. */
function fetchComputedTables(root: SceneNode): Promise<void>[] {
  const tables = [root, ...root.findAll(() => true)].map((node) => node instanceof Mesh && node.primitive?.vertexTable);
  return [...new Set(tables)].flatMap((table) => (table && (table as { save?(): Promise<void> }).save?.()) || []);
}

/** The resources that a file lists for their own sake, as for the program or for other files, and the unknown ones. */
function listUnused({ content: { json, resources } }: SceneFile): object[] {
  const mentioned = new Set<unknown>();
  JSON.stringify(json.value, (key, value) => {
    if (typeof value === 'string' && !['id', 'name', 'type', 'asset'].includes(key)) mentioned.add(value);
    return value;
  });
  return [...resources].flatMap(([id, each]) => (each instanceof UnknownResource || !mentioned.has(id) ? [each] : []));
}

/** Null if it needs assets that are not loaded yet. */
function attempt(root: SceneNode, options: SaveSceneOptions, baselines: Baselines): string | null {
  const ownFile = prefabInstances.get(root)?.file ?? sourceFiles.get(root);
  const url = options.url === undefined ? ownFile?.url : String(options.url);
  const saving: Saving = {
    ids: new Ids(),
    baselines,
    url,
    ownFile,
    nodeIds: new Map(),
    liveNodes: new Map(),
    losses: [],
  };
  const resources = new ResourceWriter(saving);
  const nodes = new NodeWriter(saving, resources, root, options.physics ?? null, options.leaveOut ?? (() => false));
  nodes.run();
  let unknownFields: Fields = {};
  if (ownFile && !ownFile.disposed) {
    unknownFields = omit(ownFile.content.json.value as Fields, FILE_FIELDS);
    resources.keepResourcesOf(unknownFields, ownFile);
    for (const resource of listUnused(ownFile)) resources.write(resource, undefined, () => 'The file');
  }
  if (baselines.missing.size > 0) return null;

  const losses = [...new Set(saving.losses)];
  if (losses.length > 0 && !options.onLoss) {
    const list = [
      ...losses.slice(0, MOST_LISTED),
      ...(losses.length > MOST_LISTED ? [`And ${losses.length - MOST_LISTED} more.`] : []),
    ];
    const remedy = 'Change these, or pass leaveOut or onLoss to save the rest.';
    throw new TickworkError(
      'CANNOT_SAVE',
      `saveScene: a file cannot hold all of this.\n- ${list.join('\n- ')}\n${remedy}`,
    );
  }
  for (const loss of losses) options.onLoss?.(loss);

  saving.ids.settle(ownFile && [...resources.entries, ...nodes.entries]);
  // By id, so that an entry's place does not depend on what uses it first.
  const sorted = resources.entries.sort((one, other) => ((one.id as Id).text < (other.id as Id).text ? -1 : 1));
  const { $schema, ...others } = unknownFields;
  return `${toText({ $schema, format: FORMAT, version: VERSION, resources: sorted.length > 0 ? sorted : undefined, nodes: nodes.entries, ...others })}\n`;
}

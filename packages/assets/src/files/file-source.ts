import { Resource } from '@tickwork/scene';
import { AssetError } from '../asset-error.js';
import type { LoadTask } from '../loading/load-task.js';
import type { Transfer } from '../loading/progress.js';
import type { Services } from '../loading/services.js';

/** Works out from a file's first bytes, if any have come, how much is to come, for when the server does not say. */
export type SizeHint = (head: Uint8Array) => Partial<Pick<Transfer, 'total' | 'following'>>;

/** A file on its way in. */
export interface Reading {
  readonly signal: AbortSignal;
  /** `total` is NaN while unknown. `head` is given with the first bytes. */
  report(loaded: number, total: number, head?: Uint8Array): void;
}

export interface ReadResult {
  readonly bytes: Uint8Array;
  /** Where the file was found, if that was somewhere else. */
  readonly redirectedTo?: FileSource;
  readonly contentType?: string | null;
}

/** A place that bytes come from: the network, a disk or memory. */
export interface FileSource {
  /** Equal for the same file. */
  readonly key: string;
  /** For people. */
  readonly url: string;
  /** Whether its bytes came within another file, and so are no progress. */
  readonly isEmbedded?: boolean;
  read(reading: Reading): Promise<ReadResult>;
  /** The file that this one refers to as `uri`. Rejects if it may not reach that, within `project` either. */
  resolve(uri: string, project?: URL): Promise<FileSource>;
}

/** A file's bytes, which nobody may change. */
export class FileContent extends Resource {
  readonly bytes: Uint8Array;
  /** What the file's references are relative to. */
  readonly origin: FileSource;

  constructor(bytes: Uint8Array, origin: FileSource) {
    super();
    this.bytes = bytes;
    this.origin = origin;
  }
}

let keysMade = 0;

/** A key that nothing else has. */
export function uniqueKey(): string {
  return `#${keysMade++}`;
}

/** Reads a file, once for all the tasks that want it. `task` holds the content until it ends. */
export function readFile(
  services: Services,
  task: LoadTask,
  source: FileSource,
  hint?: SizeHint,
): Promise<FileContent> {
  return services.shared.obtain(task, `file ${source.key}`, async (production) => {
    const transfer: Transfer = { loaded: 0, total: Number.NaN, following: 0 };
    let hinted = 0;
    const report: Reading['report'] = (loaded, total, head) => {
      if (head && hint) ({ total: hinted = 0, following: transfer.following = 0 } = hint(head));
      // Another origin's Content-Encoding is hidden, so a stated size may still be the compressed one.
      const expected = Math.max(total || 0, hinted);
      transfer.loaded = loaded;
      transfer.total = expected > 0 && expected >= loaded ? expected : Number.NaN;
      production.report(transfer);
    };
    if (!source.isEmbedded) report(0, Number.NaN, new Uint8Array());
    const { bytes, redirectedTo, contentType } = await source.read({ signal: production.signal, report });
    if (isHtml(bytes, contentType) && !/\.html?($|\?)/i.test(source.url)) {
      throw new AssetError(
        'UNEXPECTED_HTML',
        source.url,
        'got an HTML page in place of the file. A server may answer so for a file that it lacks: check the path.',
      );
    }
    if (!source.isEmbedded && (transfer.total !== bytes.length || transfer.loaded !== bytes.length)) {
      transfer.following = hint?.(bytes).following ?? 0;
      transfer.loaded = transfer.total = bytes.length;
      production.report(transfer);
    }
    return new FileContent(bytes, redirectedTo ?? source);
  });
}

/** The type alone does not tell, as some servers call every unknown file HTML. */
function isHtml(bytes: Uint8Array, contentType?: string | null): boolean {
  const start = new TextDecoder().decode(bytes.subarray(0, 512)).trimStart();
  const pattern = contentType?.includes('html')
    ? /^<[!?a-z][\s -~]{8}/i
    : /^(<!--[\s\S]*-->\s*)?<(!doctype html|html)/i;
  return pattern.test(start);
}

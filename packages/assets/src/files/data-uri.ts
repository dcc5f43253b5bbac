import { AssetError } from '../asset-error.js';
import { type AssetLimits, requireWithin } from '../limits.js';
import { type FileSource, type ReadResult, uniqueKey } from './file-source.js';
import { bytesOfBinary } from './text.js';

export function isDataUri(uri: string): boolean {
  return /^data:/i.test(uri);
}

/** Decoded here, since a Content-Security-Policy may forbid fetching it. */
export function dataUriSource(limits: AssetLimits, uri: string, key: string = uniqueKey()): FileSource {
  const url = uri.length > 40 ? `${uri.slice(0, 40)}…` : uri;
  return {
    key,
    url,
    isEmbedded: true,
    async read(): Promise<ReadResult> {
      const comma = uri.indexOf(',');
      const isBase64 = /;\s*base64\s*$/i.test(uri.slice(0, comma));
      requireWithin(limits, 'fileBytes', Math.floor((uri.length - comma - 1) * (isBase64 ? 0.75 : 1)), { url });
      if (comma < 0) throw new AssetError('INVALID_FILE', url, 'the data URI has no comma before its data.');
      let binary = uri.slice(comma + 1);
      binary = binary.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
      try {
        if (isBase64) binary = atob(binary.replaceAll('-', '+').replaceAll('_', '/'));
      } catch (cause) {
        throw new AssetError('INVALID_FILE', url, 'the data URI is not valid base64.', { cause });
      }
      return { bytes: bytesOfBinary(binary) };
    },
    async resolve(reference): Promise<FileSource> {
      if (isDataUri(reference)) return dataUriSource(limits, reference);
      throw new AssetError('FILE_NOT_FOUND', reference, 'a data URI has no folder to find it in.');
    },
  };
}

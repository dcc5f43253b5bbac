/**
 * Lists the files of a drop with their paths, going into folders, for {@link AssetManager.openModel}. Call it inside the
 * `drop` handler, before any `await`: the browser empties the DataTransfer afterwards.
 */
export async function filesFromDataTransfer(transfer: DataTransfer): Promise<[path: string, content: File][]> {
  const files: [string, File][] = [];
  const entries: FileSystemEntry[] = [];
  for (const item of transfer.items) {
    const entry = item.webkitGetAsEntry?.();
    const file = item.getAsFile();
    if (entry?.isDirectory) entries.push(entry);
    else if (file) files.push([file.name, file]);
  }
  // A folder appends its entries as the list is read.
  for (const entry of entries) {
    if (entry.isDirectory) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      // Chromium gives a hundred entries at a time.
      for (let count = 1; count > 0; ) {
        const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
        entries.push(...batch);
        count = batch.length;
      }
    } else {
      // One that cannot be read, such as a broken link, is reported as missing if a model needs it.
      const file = await new Promise<File | null>((resolve) =>
        (entry as FileSystemFileEntry).file(resolve, () => resolve(null)),
      );
      if (file) files.push([entry.fullPath.replace(/^\//, ''), file]);
    }
  }
  return files;
}

import { filesFromDataTransfer, type LocalFile } from '@tickwork/assets';
import { element } from '../dom.js';

/** A drop's folders take time to list, so files arrive as a promise. */
type FileListener = (files: Promise<LocalFile[]>) => void;

function picker(label: string, webkitdirectory: boolean, listener: FileListener): HTMLElement[] {
  const input = element('input', { type: 'file', multiple: true, hidden: true, webkitdirectory });
  input.onchange = (): void => {
    const files = [...(input.files ?? [])];
    // Otherwise picking the same file again, after mending it, would be no change.
    input.value = '';
    if (files.length > 0) listener(Promise.resolve(files));
  };
  return [element('button', { type: 'button', onclick: () => input.click() }, label), input];
}

/** Buttons that pick files or a folder. */
export function createPickers(listener: FileListener): HTMLElement {
  const buttons = [...picker('Open files', false, listener), ...picker('Open folder', true, listener)];
  return element('div', { className: 'pickers' }, ...buttons);
}

/** Takes files dropped anywhere on the page until `signal` aborts. The element shows while they are held over it. */
export function createDropTarget(hint: string, listener: FileListener, signal: AbortSignal): HTMLElement {
  const target = element('div', { className: 'drop-target', hidden: true }, hint);
  // Entering a child comes before leaving its parent, so only a count tells when the drag has left the page.
  let depth = 0;
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (event.type === 'dragenter') depth++;
    if (event.type === 'dragleave') depth = Math.max(0, depth - 1);
    if (event.type === 'drop') {
      depth = 0;
      listener(filesFromDataTransfer(event.dataTransfer));
    }
    target.hidden = depth === 0;
  };
  for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
    window.addEventListener(type, onDrag, { signal });
  }
  return target;
}

// The overlay's building blocks. Styles are set through the style object and text as text, which a content security
// policy allows where it forbids style sheets and HTML strings.

export type Style = Partial<CSSStyleDeclaration>;

export const NOT_MEASURED = '–';
export const MUTED = '#a4adbd';

export function append<Tag extends keyof HTMLElementTagNameMap>(
  parent: HTMLElement,
  tag: Tag,
  style: Style = {},
  text = '',
): HTMLElementTagNameMap[Tag] {
  const element = parent.appendChild(parent.ownerDocument.createElement(tag));
  Object.assign(element.style, style);
  element.textContent = text;
  return element;
}

export function appendList(parent: HTMLElement): HTMLElement {
  return append(parent, 'dl', { margin: '0' });
}

/** A part that starts folded. Only its heading takes the pointer. */
export function appendSection(parent: HTMLElement, heading: string): HTMLDetailsElement {
  const section = append(parent, 'details');
  append(section, 'summary', { cursor: 'pointer', pointerEvents: 'auto', fontWeight: 'bold' }, heading);
  return section;
}

/** A label and its value. */
export class Line {
  readonly element: HTMLElement;
  readonly label: HTMLElement;
  readonly #value: Text;

  constructor(list: HTMLElement, label: string) {
    this.element = append(list, 'div', { display: 'flex', justifyContent: 'space-between', gap: '16px' });
    this.label = append(this.element, 'dt', { color: MUTED, overflow: 'hidden', textOverflow: 'ellipsis' }, label);
    this.#value = list.ownerDocument.createTextNode(NOT_MEASURED);
    append(this.element, 'dd', { margin: '0' }).append(this.#value);
  }

  show(text: string): void {
    if (this.#value.data !== text) this.#value.data = text;
  }
}

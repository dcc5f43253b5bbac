// Controls may be put on a wrapper that also holds buttons, fields and panels, which keep the input that they use.

const INTERACTIVE =
  'a[href],button,input,select,textarea,label,summary,[controls],[draggable=true],[contenteditable]:not([contenteditable=false]),[role=button],[role=slider]';

function childrenUnder(event: Event, wrapper: Element): Element[] {
  const path = event.composedPath();
  return path.slice(0, path.indexOf(wrapper)).filter((each): each is Element => 'matches' in each);
}

function scrolls(element: Element): boolean {
  return element.scrollHeight > element.clientHeight && /auto|scroll/.test(getComputedStyle(element).overflowY);
}

/** Whether a child of the wrapper has its own use for a press, or for a turn of the wheel. */
export function isForChild(event: Event, wrapper: Element): boolean {
  const isWheel = event.type === 'wheel';
  return childrenUnder(event, wrapper).some((child) => scrolls(child) || (!isWheel && child.matches(INTERACTIVE)));
}

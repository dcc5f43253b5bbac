/** Spells out what could steer a terminal or reorder a line, since messages quote names from files. */
export function printable(message: string): string {
  return String(message).replace(
    /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

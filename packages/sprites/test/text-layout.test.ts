import { Text } from '@tickwork/sprites';
import { expect, test } from 'vitest';

// In Node a character is taken to be 0.55 em wide.
test('a text is as wide as its longest line, and as high as its lines at their pitch', () => {
  const text = new Text('ab\nabcd\n', { fontSize: 20, lineHeight: 1.5, letterSpacing: 1 });
  expect([text.width, text.height]).toEqual([48, 90]);
});

test('a text is measured again after a change', () => {
  const text = new Text('ab', { fontSize: 20, lineHeight: 1 });
  expect(text.width).toBe(22);
  text.text = 'ab cd';
  expect(text.width).toBe(55);
  text.wrapWidth = 30;
  expect([text.width, text.height]).toEqual([30, 40]);
});

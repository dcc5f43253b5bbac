import { Text } from '@tickwork/sprites';
import { expect, onTestFinished, test, vi } from 'vitest';
import { wrapText } from '../src/text/wrap.js';

// In Node a code point is taken to be 0.55 em wide.
const wrap = (text, characters) =>
  new Text(text, { fontSize: 20, wrapWidth: characters && characters * 11 + 1 }).lines.map((line) => line.text);

// A bar marks each place where a line may end.
test.each([
  'and/|or |12/25 |http://|a.b/|c?|d',
  'wait…|what|—|no |$1,000.50 |-5% |(a) |3-4 |well-|known |-ish',
  '« Bonjour ! » |dit-|il : |oui |.5',
  'a\u00a0b |c\u202fd |e\u2011f |中\u2060中|中\ufeff中 |g\u2007h',
  'zero\u200b|width\u2009|thin\u2003|em',
  '彼|は|「ちょっ|と」|と、|言っ|た。|コー|ヒー・|人々！|100％|￥5',
  '他|说|“你|好”|吗？|OK|了|（注）|完',
  '한|국|어 |문|장. |\u1112\u1161\u11ab|\u1100\u1173\u11af',
  'ภาษา|ไทย|ง่าย |ພາສາ|ລາວ |ខ្ញុំ|ស្រលាញ់|អ្នក។|ខ្ញុំ |ကျောင်း|သွား။|ကျောင်း',
  'བོད་|སྐད་|ཡིག |ሰላም፡|ዓለም |नमस्ते।|दुनिया',
  '😀|👍🏽|👩‍👩‍👧|🇩🇪|🇫🇷|❤️!|e\u0301e\u0301',
  'בית-ספר |مرحبا؟ |نعم',
])('lines end only at the bars of %s', (marked) => {
  const pieces = marked.split('|');
  const text = pieces.join('');
  const length = (line) => [...line.replace(/[ \u200b\u2009\u2003]+$/, '')].length;
  // At every width that parts no word, lines are as full as the marks allow.
  for (let room = Math.max(...pieces.map(length)); room <= length(text); room++) {
    const wanted = [''];
    for (const piece of pieces) {
      if (length(wanted.at(-1) + piece) > room) wanted.push(piece);
      else wanted[wanted.length - 1] += piece;
    }
    expect(wrap(text, room).map(length), `at ${room}`).toEqual(wanted.map(length));
  }
});

test('a soft hyphen shows only where a line ends at it, and has to fit', () => {
  const word = 'Donau\xaddampf\xadschiff\xad';
  expect([null, 11, 10].map((room) => wrap(word, room))).toEqual([
    ['Donaudampfschiff'],
    ['Donaudampf-', 'schiff'],
    ['Donau-', 'dampf-', 'schiff'],
  ]);
});

test('every kind of newline starts a line', () => {
  for (const room of [null, 5]) expect(wrap('a\r\nb\nc\rd\ve\ff\x85g\u2028h\u2029i', room).join('')).toBe('abcdefghi');
  expect(wrap('a\r\nb\nc\rd\ve\ff\x85g\u2028h\u2029i', null)).toHaveLength(9);
});

test('an indent stays with its word, and spaces make no line of their own', () => {
  expect(wrap('  ab cd      ef   ', 4)).toEqual(['  ab', 'cd', 'ef']);
  expect(wrap('  abcdef ', 4)).toEqual(['  ab', 'cdef']);
});

test.each(['word ', 'x', '語', 'ภาษาไทย', 'a          ', 'e\u0301'])(
  'ten times as much of %j is ten times the work',
  (part) => {
    const segment = vi.spyOn(Intl.Segmenter.prototype, 'segment');
    onTestFinished(() => segment.mockRestore());
    const work = (count, room) => {
      let measured = 0;
      const lines = wrapText(part.repeat(count), room, ({ length }) => {
        measured += length;
        return length;
      });
      expect(
        lines
          .map((line) => line.text)
          .join('')
          .replaceAll(' ', ''),
      ).toBe(part.trim().repeat(count));
      return measured;
    };
    expect(work(2000, 30) / work(200, 30)).toBeLessThan(12);
    expect(work(2000, 1000) / work(200, 100)).toBeLessThan(20);
    for (const [text] of segment.mock.calls) expect(text.length).toBeLessThan(1000);
  },
);

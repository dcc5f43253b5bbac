// Where a line may end, by Unicode's line breaking algorithm (UAX 14). No browser offers that, and a table of every
// character weighs more than all the rest of Text. So the classes come from the properties that regular expressions
// know, with lists of the exceptions.
import { findSegmentEnds } from './segments.js';

/** What is never parted: a flag, a Hangul syllable in jamo, or a character with its marks and what they join on. */
const UNIT =
  /[ \u200b]|(?:\p{RI}{2}|[\u1100-\u115f]*[가-힣\u1100-\u11ff][\u1160-\u11ff]*|.)(?:[\u200d\u1b44\ua9c0][\p{L}\p{So}]|(?![\xad\u180e\u200b\u2060\ufeff\u0600-\u0605])[\p{M}\p{Cc}\p{Cf}\p{EMod}])*/gsu;

/** A letter for each class, in the order of trying. Lower-case `o`, `c`, `x` and `s` are the East Asian forms. */
const CLASSES: Record<string, RegExp> = {
  // Most letters, at once. Also the class of all that is not listed.
  A: /^[a-zA-ZÀ-ʯ]/,
  S: /^ /,
  // Zero width space, word joiner and glue.
  Z: /^\u200b/,
  W: /^[\u2060\ufeff]/,
  G: /^[\xa0\u180e\u2007\u2011\u202f༈༌༒࿙࿚]/,
  // Quotation marks: opening, closing and either.
  '<': /^\p{Pi}/u,
  '>': /^\p{Pf}/u,
  Q: /^["'❛-❠]/,
  // Opening and closing punctuation, closing parentheses and exclamations.
  o: /^(?=[\u3000-\u30ff\ufe10-\uffef])\p{Ps}/u,
  O: /^[\p{Ps}¡¿⸘]/u,
  P: /^[)\]]/,
  c: /^(?=[\u3000-\u30ff\ufe10-\uffef])[\p{Pe}、。︐-︒﹐﹒，．｡､]/u,
  C: /^\p{Pe}/u,
  x: /^[︕︖﹖﹗！？]/,
  X: /^[!?\u05c6\u061b\u061d-\u061f\u06d4\u07f9།-༑༔᠂᠃᠈᠉❢❣⸮]/,
  // Separators within numbers, the slash, and ellipses.
  I: /^[,.:;\u037e\u0589\u060c\u060d\u07f8⁄]/,
  Y: /^\//,
  E: /^[․-…⋯︙]/,
  // What starts no line, with the small kana.
  N: /^[៖‼‽⁇-⁉々〜〻〼゛-ゞ゠・-ヾꀕ︓︔﹔﹕：；･ｧ-ｰﾞﾟぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶㇰ-ㇿ]/,
  // The hyphen-minus, other hyphens, long dashes, and what else a line may end after, or before.
  H: /^-/,
  h: /^[\u058a\u05be᐀‐‒–⸗⹀]/,
  D: /^[—⸺⸻]/,
  s: /^\u3000/,
  B: /^[\p{Zs}|\xad।॥๚๛་༴྅྾྿࿒၊။፡᛫-᛭។៕៘៚᠄᠅᭚᭛᭝-᭠᰻-᰿᱾᱿‧⁖⁘-⁛⁝⁞⸪-⸭⸰⸱꓾꓿꘍꘏꧇-꧉꩝-꩟꯫꫰꫱꤮꤯꣎꣏᜵᜶⵰]/u,
  b: /^[´ˈˌ˟༁-༄༆༇༉༊࿐࿑࿓᠆]/,
  // Signs after and before a number, and digits.
  '%': /^[%¢°\u0609-\u060b\u066a৲৳‰-‷⁗₧₶₻₾⃀℃℉\ufdfc﹪％￠]/,
  $: /^[\p{Sc}+\\±№−∓]/u,
  F: /^\p{RI}/u,
  // Ideographs, kana, Hangul, emoji, and scripts that break between syllables.
  K: /^(?:[\p{Ideo}\p{EBase}\p{sc=Hang}\p{sc=Bali}\p{sc=Java}\p{sc=Cham}⌚⌛⏰-⏳☀-☃☔☕☘☚-☟☹-☻♨♿⚽-⛈⛪⛱-⛵⛷-⛺⛽-✄✈-✍❤\u2e80-\u33ff\ua000-\ua4cf\ufe30-\ufe6f\uff00-\uffe4\u{1b000}-\u{1b2ff}\u{1f000}-\u{1f0ff}]|(?=[\u{1f200}-\u{1faff}])\p{ExtPict})/u,
  U: /^[\p{Nd}\u0600-\u0605\u066b\u066c]/u,
  L: /^(?=\p{L})\p{sc=Hebr}/u,
};

/** In order, each over the letters of the classes: the first that matches at a place says whether a line may end there. */
const RULES: [mayBreak: boolean, pattern: RegExp][] = [
  // LB7 and LB8
  [false, /[SZ]/y],
  [true, /(?<=ZS*)/y],
  // LB11 to LB15b
  [false, /[WCcPXxY]|(?<=[WG])|(?<![SBsHh])G|(?<=[Oo]S*)|(?<=(^|[OoQ<>GSZ])<S*)|>([SGWCcQ<>PXxIYZ]|$)/y],
  // LB15c to LB18
  [true, /(?<=S)IU/y],
  [false, /I|(?=N)(?<=[CcP]S*)|(?=D)(?<=DS*)/y],
  [true, /(?<=S)/y],
  // LB19: only between East Asian characters does a quotation mark say which side it is on.
  [false, /[Q>]|(?<=[Q<])|(?<![KocxsN])<|<(?![KocxsN])|(?<=>)(?![KocxsN])|(?<=(^|[^KocxsN])>)/y],
  // LB20a to LB22
  [false, /(?<=(^|[SZG])[Hh])[AL]|[BsHhNE]|(?<=b)|(?<=L[Hh])[^L]|(?<=Y)L/y],
  // LB23 to LB25
  [false, /(?<=\$)K|(?<=K)%|(?<=[AL])[$%]|(?=[$%])(?<=U[YI]*[CcP]?)|(?<=[$%])[Oo]I?U|(?<=H)U|(?=U)(?<=U[YI]*)/y],
  // LB28 to LB30, and the letters and digits of the rules above
  [false, /(?<=[ALU$%IP])[ALU]|(?<=[ALU])O/y],
];

/** Written without spaces: the browser's dictionaries know their words. */
const UNSPACED = /(?:(?=[\p{L}\p{M}])[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]){2,}/gu;

function classOf(unit: string): string {
  for (const letter in CLASSES) if (CLASSES[letter].test(unit)) return letter;
  return 'A';
}

function mayBreakBefore(classes: string, index: number): boolean {
  for (const [mayBreak, pattern] of RULES) {
    pattern.lastIndex = index;
    if (pattern.test(classes)) return mayBreak;
  }
  return true;
}

/** The offsets at which a line of a paragraph may end, of which the last is its length. */
export function findBreaks(paragraph: string): number[] {
  const wordEnds = new Set<number>();
  for (const { index, 0: run } of paragraph.matchAll(UNSPACED)) {
    for (const end of findSegmentEnds(paragraph, index, index + run.length, 'word').slice(0, -1)) wordEnds.add(end);
  }
  const units = paragraph.match(UNIT) ?? [];
  const classes = units.map(classOf).join('');
  const breaks: number[] = [];
  let offset = 0;
  for (let index = 1; index < units.length; index++) {
    offset += units[index - 1].length;
    const isWordEnd = wordEnds.has(offset) && classes.startsWith('AA', index - 1);
    if (isWordEnd || mayBreakBefore(classes, index)) breaks.push(offset);
  }
  breaks.push(paragraph.length);
  return breaks;
}

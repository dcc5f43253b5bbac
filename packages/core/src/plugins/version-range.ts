// npm's version ranges. The `semver` package alone is larger than all of core, and the small libraries get partial
// versions and prereleases wrong; the tests hold this file to `semver`.

/** A version, or one term of a range. */
interface Term {
  readonly operator: string;
  /** Major, minor and patch, as far as they are given before a wildcard. */
  readonly numbers: number[];
  readonly prerelease: string[];
}

const TERM = /^([<>]=?|~>?|\^|)=?v?((?:\d+|[xX*])(?:\.(?:\d+|[xX*])){0,2})(?:-([\w.-]+))?(?:\+[\w.-]+)?$/;

function parseTerm(text: string): Term | null {
  const match = TERM.exec(text);
  if (!match) return null;
  const numbers = (match[2].split(/[xX*]/)[0].match(/\d+/g) ?? []).map(Number);
  return { operator: match[1], numbers, prerelease: (numbers.length > 2 && match[3]?.split('.')) || [] };
}

/** Compares the first `count` numbers; a missing one is 0. */
function compareNumbers(version: Term, numbers: number[], count: number): number {
  let order = 0;
  for (let index = 0; index < count; index++) order ||= version.numbers[index] - (numbers[index] ?? 0);
  return order;
}

function comparePrereleases(own: string[], other: string[]): number {
  // A release comes after its prereleases.
  if (!own.length || !other.length) return other.length - own.length;
  const index = own.findIndex((identifier, at) => identifier !== other[at]);
  if (index < 0 || index >= other.length) return own.length - other.length;
  const [ownIsText, otherIsText] = [own, other].map((identifiers) => Number(/\D/.test(identifiers[index])));
  if (ownIsText && otherIsText) return own[index] < other[index] ? -1 : 1;
  return ownIsText - otherIsText || Number(own[index]) - Number(other[index]);
}

function matchesTerm(version: Term, { operator, numbers, prerelease }: Term): boolean {
  const given = numbers.length;
  const compareTo = (bound: number[]): number =>
    compareNumbers(version, bound, 3) || comparePrereleases(version.prerelease, prerelease);
  // A partial version stands for all that start with it, so it compares equal to them.
  const order = given < 3 ? compareNumbers(version, numbers, given) : compareTo(numbers);
  const reachesBound = !given || compareTo(numbers) >= 0;
  switch (operator) {
    case '<':
      return order < 0;
    case '<=':
      return order <= 0;
    case '>':
      // ">1.2" starts at the release 1.3.0, not at its prereleases.
      return order > 0 && (given > 2 || compareTo(numbers.map((part, at) => part + Number(at === given - 1))) >= 0);
    case '>=':
      return reachesBound;
    case '':
      return reachesBound && !order;
    default: {
      // A caret pins the numbers up to the first that is not 0; a tilde pins major and minor.
      const pinned = operator === '^' ? numbers.findIndex((part) => part) + 1 || given : Math.min(given, 2);
      return reachesBound && !compareNumbers(version, numbers, pinned);
    }
  }
}

/** Whether `versionText` lies in `range`. A malformed version or range matches nothing. */
export function satisfies(versionText: string, range: string): boolean {
  const version = parseTerm(versionText.trim());
  const alternatives = range.split('||').map((alternative) =>
    (
      alternative
        .replace(/^\s*(\S+)\s+-\s+(\S+)\s*$/, '>=$1 <=$2')
        .replace(/([<>=~^])\s+/g, '$1')
        .match(/\S+/g) ?? []
    ).map(parseTerm),
  );
  if (!version || version.operator || version.numbers.length < 3 || alternatives.flat().includes(null)) return false;
  return (alternatives as Term[][]).some(
    (terms) =>
      terms.every((term) => matchesTerm(version, term)) &&
      // A prerelease matches only where the range names a prerelease of the same three numbers.
      (!version.prerelease.length ||
        terms.some((term) => term.prerelease.length && !compareNumbers(version, term.numbers, 3))),
  );
}

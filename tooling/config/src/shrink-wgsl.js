// Makes the engine's WGSL smaller. Every token stays on its line, for errors, and every name that another chunk can see
// stays as it is.

const TOKEN = /var<[^>]*>|\d[\w.]*|\w+|\S/g;
const SHORT_NAMES = [...'etnriaosclufdphmgvybwxkzjqETNRIAOSCLUFDPHMGVYBWXKZJQ'];

/** Gives each parameter and local variable a name of one letter. */
function shortenLocalNames(wgsl) {
  const tokens = wgsl.match(TOKEN) ?? [];
  const taken = new Set(tokens.filter((_, index) => tokens[index - 1] !== '.'));
  /** The new names in each open block of the current function, innermost first. */
  const scopes = [];
  let freeNames = [];
  // A name is not in scope within its own declaration, nor a parameter before the body.
  let declared = [];
  /** `fn` or `for`, from that word to the brace of its body. The two share one scope. */
  let header = null;
  let index = -1;

  return wgsl.replace(TOKEN, (token) => {
    index++;
    const before = tokens[index - 1];
    if (token === 'fn') freeNames = SHORT_NAMES.filter((name) => !taken.has(name));
    if (token === 'fn' || token === 'for') {
      header = token;
      scopes.unshift(new Map());
    }
    if (scopes.length === 0 || before === '.' || before === '@') return token;

    if (header === 'fn' ? tokens[index + 1] === ':' : /^(let|const|var(<.*)?)$/.test(before)) {
      const name = freeNames.shift() ?? token;
      declared.push([token, name]);
      return name;
    }
    if (token === ';' || token === '{') {
      for (const [from, to] of declared) scopes[0].set(from, to);
      declared = [];
    }
    if (token === '{' && header === null) scopes.unshift(new Map());
    if (token === '{') header = null;
    if (token === '}') scopes.shift();
    return scopes.find((scope) => scope.has(token))?.get(token) ?? token;
  });
}

function removeSpacing(line) {
  return (
    line
      .trim()
      .replace(/ *([,:;{}()]) */g, '$1')
      // A space stays between two operators, which could join into another or open a comment.
      .replace(/(?<=[\w\]]) (?=[-+*/%=<>!&|^])|(?<=[-+*/%=<>!&|^]) (?=\w)/g, '')
  );
}

/**
 * @param {string} wgsl Without block comments.
 * @returns {string}
 */
export function shrinkWgsl(wgsl) {
  return shortenLocalNames(wgsl.replace(/\/\/.*/g, ''))
    .split('\n')
    .map(removeSpacing)
    .join('\n');
}

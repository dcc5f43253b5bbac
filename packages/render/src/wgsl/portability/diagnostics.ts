import { fail } from '../fault.js';
import type { AttributeSyntax } from '../syntax/tree.js';

/** Whether the last `diagnostic` on derivative uniformity among these makes it less than an error. */
export function relaxesUniformity(attributes: readonly AttributeSyntax[]): boolean {
  let isRelaxed = false;
  for (const attribute of attributes) {
    if (attribute.text !== 'diagnostic') continue;
    const [severity, rule] = attribute.args;
    if (attribute.args.length !== 2 || !/^(off|info|warning|error)$/.test(severity.text)) {
      fail(attribute, "'diagnostic' takes off, info, warning or error, and then a rule");
    }
    if (rule.text === 'derivative_uniformity') isRelaxed = severity.text !== 'error';
  }
  return isRelaxed;
}

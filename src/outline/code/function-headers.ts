/** Finds the name in a function's header, for languages that put no keyword before it. */

import { BracketMatcher } from './extents.ts';

const NOT_A_NAME =
  /^(?:if|else|for|foreach|while|do|switch|catch|return|throw|new|sizeof|using|lock|assert|static_assert|super|this|void|int|Function|public|private|protected|static|readonly)$/;
/** Things with parentheses that may stand before a function's name: attributes, and C# tuple types. */
const QUALIFIER = /^(?:__\w+|decltype|alignas|explicit|requires|Function|public|private|protected|internal|static|)$/;
const AFTER_QUALIFIER = /^[?[\]]*\s+(?!__|const\b|noexcept|throws?\b)[\w*][^(]*\(/;
const STATEMENT = /^(?:return|throw|else|new(?! [^(]*[\w>\]?] [^(]*\()|await|case|typedef|import|export ['"])\b/;
const OPERATOR = /((?:\w{1,80}::)?)\boperator\b ?(\(\)|[^\s\w(]{1,3}|[\w:]+)[^(]{0,40}\(/;

const isOtherLetter = (unit: number): boolean => unit > 127 && /\p{L}/u.test(String.fromCharCode(unit));

function isNameCharacter(unit: number): boolean {
  const letter = unit | 32;
  return (
    (letter >= 97 && letter <= 122) || (unit >= 48 && unit <= 57) || unit === 95 || unit === 36 || isOtherLetter(unit)
  );
}

/** Where the identifier that ends at `end`, perhaps with type arguments, starts and ends. */
function identifierBefore(code: string, end: number): [start: number, end: number] {
  while (code[end - 1] === ' ' || code[end - 1] === '\t') end--;
  if (code[end - 1] === '>') {
    let depth = 0;
    do {
      end--;
      if (code[end] === '>') depth++;
      else if (code[end] === '<') depth--;
    } while (end > 0 && depth > 0);
  }
  let start = end;
  while (start > 0 && isNameCharacter(code.charCodeAt(start - 1))) start--;
  return [code[start - 1] === '~' ? start - 1 : start, end];
}

/**
 * Finds the owner and name in `Type Owner::name(…)`, for languages with no keyword before a function. It reads back
 * from the parenthesis, since a pattern for the return type would backtrack on every line.
 */
export const SIGNATURE = {
  exec(code: string): (string | undefined)[] | null {
    if (!code.includes('(') || STATEMENT.test(code)) return null;
    const operator = code.includes('operator') ? OPERATOR.exec(code) : null;
    if (operator && !/[(=]/.test(code.slice(0, operator.index))) {
      return [code, operator[1].slice(0, -2) || undefined, `operator${operator[2].replace(/^\w/, '_$&')}`];
    }
    let angles = 0;
    for (let position = 0; position < code.length; position++) {
      const character = code[position];
      if (character === '<') angles++;
      else if (character === '>') angles--;
      else if (angles > 0) continue;
      else if (character === '=' || character === '{' || character === ';') return null;
      else if (character === '(') {
        const [start, end] = identifierBefore(code, position);
        const name = code.slice(start, end);
        if (QUALIFIER.test(name) || /^[A-Z][A-Z\d_]+$/.test(name)) {
          const after = new BracketMatcher('(').end(code, position + 1);
          if (after > 0 && AFTER_QUALIFIER.test(code.slice(after))) {
            position = after - 1;
            continue;
          }
        }
        if (name === '' || NOT_A_NAME.test(name) || /^[:,]/.test(code)) return null;
        const separator = code[start - 1] === '.' ? 1 : code.startsWith('::', start - 2) ? 2 : 0;
        const owner = separator === 0 ? '' : code.slice(...identifierBefore(code, start - separator));
        return [code, owner || undefined, name];
      }
    }
    return null;
  },
};

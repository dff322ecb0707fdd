/** Compiles a client's glob into a test of paths. */
import { RE2JS } from 're2js';

const PIECE = /\*\*\/|\*+|\?|\[[!^]?[^\]]+\]|[{},]|[^*?[{},]+|\[/g;

/** The test runs in linear time, whatever the glob. A folder stands for its contents. */
export function globMatcher(glob: string): (path: string) => boolean {
  const pieces = glob.replace(/\/+$/, '').match(PIECE) ?? [];
  const hasAlternatives = areBracesBalanced(pieces);
  let depth = 0;
  const translate = (piece: string): string => {
    if (piece === '**/') return '(?:.*/)?';
    if (piece.startsWith('*')) return piece === '*' ? '[^/]*' : '.*';
    if (piece === '?') return '[^/]';
    if (piece.startsWith('[') && piece.length > 1) return characterClass(piece.slice(1, -1));
    if (hasAlternatives && (piece === '{' || piece === '}')) {
      depth += piece === '{' ? 1 : -1;
      return piece === '{' ? '(?:' : ')';
    }
    return piece === ',' && depth > 0 ? '|' : RE2JS.quote(piece);
  };
  const body = pieces.map(translate).join('');
  const pattern = RE2JS.compile(glob.includes('/') ? `${body}(?:/.*)?` : `(?:.*/)?${body}`);
  return (path) => pattern.testExact(path);
}

function areBracesBalanced(pieces: readonly string[]): boolean {
  let depth = 0;
  for (const piece of pieces) {
    depth += Number(piece === '{') - Number(piece === '}');
    if (depth < 0) return false;
  }
  return depth === 0;
}

const codeOf = (character: string): number => character.codePointAt(0) ?? 0;
const escaped = (character: string): string => `\\x{${codeOf(character).toString(16)}}`;

/** `[id]` is also a common name for a folder, so a class matches its own spelling too. */
function characterClass(inner: string): string {
  const members = inner.replace(/^[!^]/, '').replace(/(.)-(.)|./gsu, (member, from?: string, to?: string) => {
    return from && to && codeOf(from) <= codeOf(to)
      ? `${escaped(from)}-${escaped(to)}`
      : [...member].map(escaped).join('');
  });
  const spelling = RE2JS.quote(`[${inner}]`);
  return members === '' ? spelling : `(?:[${/^[!^]/.test(inner) ? '^/' : ''}${members}]|${spelling})`;
}

import type { Rule } from './language.ts';

/** What may stand between `class` or `enum` and the name in C and C++: export macros and attributes. */
const SPECIFIERS = String.raw`(?:(?:(?:[A-Z][A-Z\d_]+|alignas|__\w+)(?:\([^{]*?\))?|\[\[[^\]]*\]\])\s+(?!final\b|[:{]))*`;

/** Anchors a pattern at the start of the code. `NAME` is an identifier, and `MODIFIERS` any run of the given words. */
function anchored(source: RegExp, modifiers = ''): RegExp {
  const expanded = source.source
    .replaceAll('SPECIFIERS', SPECIFIERS)
    .replaceAll('NAME', String.raw`[A-Za-z_$\u00c0-\u167f\u3005-\ud7ff][\w$\u00c0-\u167f\u3005-\ud7ff]*`)
    .replaceAll('MODIFIERS', String.raw`(?:(?:${modifiers.replaceAll(' ', '|')})\s+)*`);
  return new RegExp(`^(?:${expanded})`, source.flags);
}

type Options = Omit<Rule, 'pattern'>;
type Row = [pattern: RegExp | Rule['pattern'], options?: Options];

export function rules(modifiers: string, ...rows: Row[]): Rule[] {
  // Every rule gets every field, so that the loop over them sees one shape.
  return rows.map(([pattern, { in: scope, opens, needsBody, nameAtEnd, role } = {}]) => ({
    pattern: pattern instanceof RegExp ? anchored(pattern, modifiers) : pattern,
    in: scope,
    opens,
    needsBody,
    nameAtEnd,
    role,
  }));
}

export const TOP: Options = { in: 'top' };
export const MEMBER: Options = { in: 'member' };
export const CLASS: Options = { opens: 'member' };
export const MODULE: Options = { opens: 'top' };
export const WRAPPER: Options = { role: 'wrapper' };
export const AT_SIGN = /^@(?!interface\b)[\w.:]+\(?/;

/** Names a block such as `impl<T> Trait<T> for &a::Type<T>` without paths, references or type arguments. */
export const BLOCK_HEADER: Rule['pattern'] = {
  exec(code) {
    const header = /^(?:unsafe )?(impl\b.*?|instance .*?)(?: where\b|\{|$)/.exec(code)?.[1];
    if (header === undefined) return null;
    let name = header.replaceAll('->', '').replace(/ .*=>/, '');
    for (let depth = 0; depth < 4; depth++) name = name.replace(/<[^<>]*>/g, '');
    name = name
      .replace(/<.*|\b\w+::|&(?:'\w+ )?(?:mut )?|\bdyn /g, '')
      .replaceAll('.', ' ')
      .trim();
    return [code, name.includes(' ') ? name : 'impl block'];
  },
};

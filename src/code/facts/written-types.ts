/** Reads a type that is written as text: in a doc comment, or in a Python string. */
import type { FactBuilder } from './fact-builder.ts';
import { builtin, type Expression, either, NULL, type Role, UNKNOWN } from './facts.ts';

const MAX_TYPE_CHARS = 200;

/** It knows `A|null`, `?A`, `A[]` and one level of `A<B, C>` or `A[B]`. `named` reads a name, which may be qualified. */
export function parseWrittenType(text: string, named: (name: string) => Expression): Expression {
  if (text.length > MAX_TYPE_CHARS) return UNKNOWN;
  const options = text.split(/\|(?![^<[]*[>\]](?<!\[\]))/).map((option) => option.trim().replace(/^[?!]/, ''));
  return either(
    options.map((option) => {
      if (/^(null|None|undefined|false|void)$/.test(option)) return NULL;
      if (option.endsWith('[]')) return builtin('Array', parseWrittenType(option.slice(0, -2), named));
      const [, name, args] = /^([\w.\\$]+)(?:[<[]([^<>[\]]+)[>\]])?$/.exec(option) ?? [];
      if (!name) return UNKNOWN;
      if (!args) return named(name);
      return { kind: 'generic', base: named(name), args: args.split(',').map((arg) => parseWrittenType(arg, named)) };
    }),
  );
}

/** A name with dots or backslashes in it. One that starts with a backslash is in the outermost namespace. */
export function namedInText(text: string, builder: FactBuilder, role: Role = 'value'): Expression {
  const [first, ...names] = builder.text(text).split(/[.\\]/);
  const root: Expression = first
    ? { kind: 'name', name: first, role, scope: builder.scope, offset: 0 }
    : builder.module('');
  return names.reduce((object, name) => builder.member(object, name, role), root);
}

/** The type that a JSDoc tag gives. `tag` is a regex, whose group is the type. */
export function docType(doc: string, tag: string, builder: FactBuilder): Expression | undefined {
  const text = doc && new RegExp(`@${tag}`).exec(doc)?.[1];
  return text ? parseWrittenType(text, (name) => namedInText(name, builder)) : undefined;
}

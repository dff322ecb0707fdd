/** The imports and exports of TypeScript and JavaScript, as ES modules and as CommonJS, and a Vue file's template. */
import { fileName } from '../../../text/paths.ts';
import type { FactBuilder } from '../../facts/fact-builder.ts';
import { type Expression, isReference, type LexicalScope } from '../../facts/facts.ts';
import { pascalCase } from '../../naming.ts';
import { child, children, field, hasToken, type SyntaxNode } from '../../syntax-nodes.ts';
import type { Rules } from '../language.ts';

const exportsOf = (b: FactBuilder): LexicalScope => b.file.exports[0];

export function moduleNamed(specifier: SyntaxNode | undefined, b: FactBuilder): Expression {
  b.label(specifier);
  return b.module(specifier?.text.slice(1, -1) ?? '');
}

function localName(name: string, b: FactBuilder): Expression {
  return { kind: 'name', name, role: 'value', scope: b.scope, offset: Number.POSITIVE_INFINITY };
}

/** For `module.exports = value` and `exports.name = value`. Returns whether the assignment was one of those. */
export function readCommonJsExport(left: SyntaxNode, right: SyntaxNode | undefined, b: FactBuilder): boolean {
  const scope = exportsOf(b);
  if (left.text === 'module.exports') {
    const value = b.read(right);
    b.alias('default', value, scope);
    b.open(value, scope);
  } else if (/^(module\.)?exports$/.test(field(left, 'object')?.text ?? '')) {
    const value = b.read(right);
    if (value.kind === 'name') b.alias(field(left, 'property'), value, scope);
    else b.declare('variable', field(left, 'property'), { scope, values: [value] });
  } else return false;
  return true;
}

export const importRules: Rules = {
  program(node, b) {
    b.file.exports.push(b.newScope('module'));
    // A Vue file is itself a component, named after the file.
    const component = /^(.+)\.vue$/.exec(fileName(b.file.path))?.[1];
    if (component) {
      const declaration = b.declare('variable', pascalCase(component, '-'), { scope: b.newScope('module') });
      exportsOf(b).names.set('default', [declaration]);
    }
    b.readEach(children(node));
  },
  import_statement(node, b) {
    const required = child(node, 'import_require_clause');
    const module = moduleNamed(field(required ?? node, 'source'), b);
    b.alias(child(required, 'identifier'), module);
    for (const part of children(child(node, 'import_clause'))) {
      if (part.type === 'identifier') b.alias(part, b.member(module, 'default'));
      if (part.type === 'namespace_import') b.alias(child(part), module);
      for (const each of children(part, 'import_specifier')) {
        b.alias(field(each, 'alias') ?? field(each, 'name'), b.member(module, field(each, 'name')));
      }
    }
  },
  export_statement(node, b) {
    const scope = exportsOf(b);
    const [source, declaration] = [field(node, 'source'), field(node, 'declaration')];
    const module = source && moduleNamed(source, b);
    b.readEach(children(node, 'decorator'));
    for (const each of children(child(node, 'export_clause'))) {
      const name = field(each, 'name');
      b.alias(field(each, 'alias') ?? name, module ? b.member(module, name) : b.name(name), scope);
    }
    if (module && hasToken(node, '*')) b.open(module, scope);
    if (module) b.alias(child(child(node, 'namespace_export')), module, scope);
    const exported = field(node, 'value') ?? (hasToken(node, '=') ? child(node) : undefined);
    if (exported) b.alias('default', b.read(exported), scope);
    if (!declaration) return;
    const before = b.file.declarations.length;
    b.read(declaration);
    // What a namespace exports is its member, and not the file's.
    if (b.scope.kind !== 'module') return;
    for (const { name } of b.file.declarations.slice(before).filter((each) => each.scope === b.scope)) {
      b.alias(hasToken(node, 'default') ? 'default' : name, localName(name, b), scope);
    }
  },
};

/** How far before a name its template expression is looked for. */
const EXPRESSION_CHARS = 200;
const IN_EXPRESSION = /(?:\{\{[^}"'`]*|\s(?:[:@]|v-)[\w:.-]+="[^"'`]*)$/;

/** Reads tags, and chains such as `order.total` whose first name is the script's and not a loop's or a slot's. */
export function readVueTemplate(text: string, b: FactBuilder): void {
  if (!/\.vue$/i.test(b.file.path)) return;
  const bindings = text.match(/(?:v-for|v-slot|slot-scope|#)[\w:.-]{0,80}="[^"]{0,200}"/g) ?? [];
  const bound = new Set(bindings.flatMap((binding) => binding.split(/ (?:in|of) /)[0].match(/[\w$]+/g) ?? []));
  for (const { range, spelling } of b.occurrences.all) {
    const before = text.slice(Math.max(0, range.startIndex - EXPRESSION_CHARS), range.startIndex);
    const isKey = /^\s*:/.test(text.slice(range.endIndex, range.endIndex + 2));
    const chain = /(?<![\w$.)\]])(?:[\w$]+\??\.)*$/.exec(before)?.[0];
    const [first, ...members] = [...(chain?.match(/[\w$]+/g) ?? []), spelling];
    const isTag = /<\/?$/.test(before) && /[A-Z-]/.test(spelling);
    if (!isTag && (chain === undefined || isKey || bound.has(first) || !IN_EXPRESSION.test(before))) continue;
    const expression = members.reduce(
      (object, name) => b.member(object, name),
      localName(isTag ? pascalCase(spelling, '-') : first, b),
    );
    if (isReference(expression)) b.occurrences.record(range, { kind: 'reference', expression });
  }
}

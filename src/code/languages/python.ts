/** Python: a file is a module, an assignment declares, and types come from annotations and constructors. */
import { fileName, folderOf } from '../../text/paths.ts';
import type { FactBuilder, Rule } from '../facts/fact-builder.ts';
import {
  builtin,
  type CodeFile,
  type Expression,
  either,
  type FileFacts,
  instance,
  NULL,
  UNKNOWN,
} from '../facts/facts.ts';
import { namedInText, parseWrittenType } from '../facts/written-types.ts';
import { type FileFinder, joinPath, nearest } from '../file-finder.ts';
import { child, children, field, type SyntaxNode } from '../syntax-nodes.ts';
import { type LanguageRules, type Rules, readAs, readEither, readIndexed, readInner, readReturn } from './language.ts';

/** Any folder that is not itself a package may be on Python's path. */
function findModule(finder: FileFinder, from: FileFacts, module: string): CodeFile[] | undefined {
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  const steps = module.slice(dots).split('.');
  const path = steps.join('/');
  if (dots > 0) {
    const stem = joinPath(folderOf(from.path), '../'.repeat(dots - 1), path);
    return [`${stem}.py`, joinPath(stem, '__init__.py')].flatMap((each) => finder.at(from.tree, each) ?? []);
  }
  const found = [`${path}.py`, `${path}/__init__.py`].flatMap((ending) =>
    finder
      .named(fileName(ending))
      .filter(
        (file) =>
          `/${file.path}`.endsWith(`/${ending}`) &&
          !finder.at(file.tree, `${file.path.slice(0, -ending.length)}__init__.py`),
      ),
  );
  if (found.length > 0) return nearest(from, found).slice(0, 1);
  const tree = finder.index.trees.find(({ name }) => name === from.tree);
  const isOwn = finder.once(`python package ${from.tree} ${steps[0]}`, () =>
    tree?.files.some((file) => file.endsWith('.py') && `/${file}`.includes(`/${steps[0]}/`)),
  );
  return isOwn ? [] : undefined;
}

/** In an annotation, a string holds a type, and brackets hold type arguments. */
function readAnnotation(node: SyntaxNode | undefined, b: FactBuilder, depth = 0): Expression | undefined {
  if (!node || depth > 20) return undefined;
  const readAll = (nodes: SyntaxNode[]): Expression[] =>
    nodes.map((each) => readAnnotation(each, b, depth + 1) ?? UNKNOWN);
  const parts = children(node);
  switch (node.type) {
    case 'type':
      return readAll(parts)[0];
    case 'string':
      return parseWrittenType(child(node, 'string_content')?.text ?? '', (name) => namedInText(name, b));
    case 'binary_operator':
    case 'union_type':
      return either(readAll(parts));
    case 'generic_type':
      return { kind: 'generic', base: b.read(parts[0]), args: readAll(children(parts[1])) };
    case 'subscript':
      return { kind: 'generic', base: b.read(parts[0]), args: readAll(parts.slice(1)) };
    default:
      return /^(\w+\.)?Self$/.test(node.text) ? b.self() : b.read(node);
  }
}

function assign(target: SyntaxNode | undefined, value: Expression, b: FactBuilder, type?: Expression): void {
  const attribute = field(target, 'attribute');
  if (target?.type === 'identifier') {
    const known = b.scope.names.get(target.text)?.find(({ kind }) => kind === 'variable');
    if (!known) b.variable(target, type, value);
    else if (b.scope.kind === 'type') b.member(b.self(), target);
    else b.reassign(target, value);
  } else if (attribute && field(target, 'object')?.text === 'self') b.assignField(b.self(), attribute, value, type);
  else if (/pattern|tuple|list|target/.test(target?.type ?? '')) {
    const parts = children(target);
    parts.forEach(
      (each, index) => void assign(each, parts.length === 1 ? value : { kind: 'part', of: value, index }, b),
    );
  } else b.read(target);
}

const readFunction: Rule = (node, b) => {
  const decorators = children(node.parent, 'decorator').map(({ text }) => text);
  const isProperty = decorators.some((text) => /property$|\.(setter|deleter)$/.test(text));
  const self = b.scope.kind === 'type' && node.type !== 'lambda' && !decorators.includes('@staticmethod') && b.self();
  const name = field(node, 'name');
  const declared = b.function({
    name: isProperty ? undefined : name,
    body: field(node, 'body'),
    isExpression: node.type === 'lambda',
    setsFields: self !== false && /\bself\.\w+\s*(:[^=\n]{1,200})?=(?!=)/.test(node.text),
    header() {
      children(field(node, 'parameters')).forEach((each, at) => {
        const parameter = field(each, 'name') ?? (each.type === 'identifier' ? each : child(each));
        const type = readAnnotation(field(each, 'type'), b);
        b.read(field(each, 'value'));
        if (at === 0 && self) {
          const isClass = decorators.includes('@classmethod') && self.kind === 'self';
          b.variable(parameter, undefined, isClass ? { kind: 'literal', declaration: self.declaration } : self);
        } else if (parameter?.type === 'identifier')
          b.parameter(parameter, each.type === 'list_splat_pattern' ? undefined : type, 'optional');
        else b.variable(child(parameter));
      });
      return readAnnotation(field(node, 'return_type'), b);
    },
  });
  if (isProperty) b.variable(name, undefined, b.call(declared, []));
  return declared;
};

const rules: Rules = {
  module(node, b) {
    b.file.exports.push(b.scope);
    b.readEach(children(node));
  },
  import_statement(node, b) {
    b.label(node);
    for (const each of children(node)) {
      const alias = field(each, 'alias');
      b.alias(alias ?? child(each), b.module((alias ? field(each, 'name') : child(each))?.text ?? ''));
    }
  },
  import_from_statement(node, b) {
    const from = field(node, 'module_name');
    const module = b.module(from?.text ?? '');
    b.label(from);
    if (child(node, 'wildcard_import')) b.open(module);
    for (const each of node.childrenForFieldName('name')) {
      const name = field(each, 'name') ?? each;
      b.alias(field(each, 'alias') ?? name, b.member(module, name));
    }
  },
  class_definition(node, b) {
    const bases = children(field(node, 'superclasses'));
    b.readEach(bases.filter(({ type }) => type === 'keyword_argument'));
    const written = bases.filter(
      ({ type, text }) => type !== 'keyword_argument' && !/^(object$|(\w+\.)?(ABC$|Generic\[|Protocol\b))/.test(text),
    );
    b.type({
      name: field(node, 'name'),
      form: bases.some(({ text }) => /^(\w+\.)?Protocol\b/.test(text)) ? 'interface' : 'class',
      header: () => written.map((each) => readAnnotation(each, b) ?? UNKNOWN),
      body: () => void b.read(field(node, 'body')),
    });
  },
  'function_definition lambda': readFunction,
  assignment(node, b) {
    const right = field(node, 'right');
    const value = b.read(right);
    // What a class's body makes with a call is often a descriptor, which hands out something else.
    const made = value.kind === 'call' ? { ...value, callee: UNKNOWN } : UNKNOWN;
    const isField = b.scope.kind === 'type' && right?.type === 'call';
    assign(field(node, 'left'), right ? (isField ? made : value) : NULL, b, readAnnotation(field(node, 'type'), b));
    return value;
  },
  named_expression(node, b) {
    const value = b.read(field(node, 'value'));
    assign(field(node, 'name'), value, b);
    return value;
  },
  'for_statement for_in_clause': (node, b) => {
    assign(field(node, 'left'), { kind: 'iterated', of: b.read(field(node, 'right')) }, b);
    b.readEach([field(node, 'body'), field(node, 'alternative')]);
  },
  as_pattern(node, b) {
    const value = b.read(child(node));
    const isCaught = node.parent?.type === 'except_clause';
    assign(field(node, 'alias'), isCaught ? instance(value) : b.call(b.member(value, '__enter__'), []), b);
  },
  'list_comprehension set_comprehension dictionary_comprehension generator_expression': (node, b) =>
    b.inBlock(() => {
      const [item] = b.readEach(children(node));
      return node.type === 'dictionary_comprehension' ? builtin('dict') : builtin('list', item);
    }),
  return_statement: readReturn,
  yield(node, b) {
    b.readEach(children(node));
    b.returns(UNKNOWN);
  },
  keyword_argument(node, b) {
    b.label(field(node, 'name'));
    return b.read(field(node, 'value'));
  },

  // In a class's body, and only there, its members need no `self`.
  identifier: (node, b) =>
    b.scope.kind === 'type' && b.scope.names.has(node.text) ? b.member(b.self(), node) : b.name(node),
  attribute: (node, b) => b.member(b.read(field(node, 'object')), field(node, 'attribute')),
  call(node, b) {
    const [callee, given] = [field(node, 'function'), field(node, 'arguments')];
    const name = callee?.type === 'call' ? '' : (callee?.text ?? '');
    if (name === 'super') return b.super();
    const args = b.readEach(given?.type === 'argument_list' ? children(given) : [given]);
    if (/^(\w+\.)?cast$/.test(name)) return instance(args[0] ?? UNKNOWN);
    if (/^(dict|set|list|str|open)$/.test(name) && !b.occurrences.within(node.firstChild ?? node))
      return builtin(b.text(name));
    return b.call(b.read(callee), args);
  },
  subscript: (node, b) => (child(node, 'slice') ? readInner : readIndexed)(node, b),
  'parenthesized_expression await': readInner,
  boolean_operator: readEither,
  conditional_expression: (node, b) => either(b.readEach(children(node)).filter((_, at) => at !== 1)),
  'tuple expression_list': (node, b) => builtin('tuple', ...b.readEach(children(node)).slice(0, 10)),
  'list set': (node, b) => builtin('list', either(b.readEach(children(node)))),
  dictionary: readAs(builtin('dict')),
  'string integer true false': readAs(builtin('str')),
  none: () => NULL,
};

export const python: LanguageRules = {
  family: 'python',
  rules,
  findFiles: async (finder, from, module) =>
    finder.once(`python ${from.tree}/${folderOf(from.path)} ${module}`, () => findModule(finder, from, module)),
  modules: 'file',
  hasSubmodules: true,
};

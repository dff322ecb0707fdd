/** PHP: a class is in the file of its name, and types are written in the code or in doc comments. */
import type { FactBuilder, Rule } from '../facts/fact-builder.ts';
import {
  builtin,
  type Expression,
  either,
  enclosingScope,
  instance,
  type LexicalScope,
  NULL,
  UNKNOWN,
  writtenName,
} from '../facts/facts.ts';
import { namedInText, parseWrittenType } from '../facts/written-types.ts';
import { child, children, field, hasToken, type SyntaxNode } from '../syntax-nodes.ts';
import { type LanguageRules, type Rules, readEither, readIndexed, readInner, readReturn } from './language.ts';

const SELF = /^(self|static|\$this)$/;
const TYPE_IN_DOC = '((?:[^\\s<]|<[^>\\n]{0,100}>){1,200})';
/** Where a Doctrine repository names its entity. */
const REPOSITORY_ENTITY = /@extends \S*Repository<([\w\\]+)>|parent::__construct\(\s*\$\w+,\s*([\w\\]+)::class/;

function docBefore(node: SyntaxNode | null): string {
  const before = node?.previousNamedSibling;
  return before?.type === 'comment' ? before.text : '';
}

/** The written type, unless that is absent or only says "a list", and the doc comment has one. */
function readType(
  node: SyntaxNode | undefined,
  doc: string,
  tag: string,
  b: FactBuilder,
  variable = '',
): Expression | undefined {
  const written = b.readType(node);
  if (node && !/^\??(array|iterable|mixed|object|\w*Collection)$/.test(node.text)) return written;
  const text = new RegExp(`@${tag}\\s+${TYPE_IN_DOC}${variable && `\\s+\\${variable}\\b`}`).exec(doc)?.[1];
  // `Collection|Order[]` is a way to write `Collection<Order>`.
  const type = text?.split('|').find((option) => option.endsWith('[]')) ?? text;
  return type ? parseWrittenType(type, (name) => (SELF.test(name) ? b.self() : namedInText(name, b, 'type'))) : written;
}

function readClassName(node: SyntaxNode | undefined, b: FactBuilder): Expression {
  if (node?.text === 'parent') return b.super();
  if (SELF.test(node?.text ?? '')) return b.self();
  return node?.type === 'name' || node?.type === 'qualified_name' ? (b.readType(node) ?? UNKNOWN) : b.read(node);
}

const readClass: Rule = (node, b) => {
  const body = field(node, 'body');
  b.read(field(node, 'attributes'));
  return b.type({
    name: field(node, 'name'),
    form: node.type === 'interface_declaration' ? 'interface' : 'class',
    header() {
      const clauses = [
        ...children(node, 'base_clause', 'class_interface_clause'),
        ...children(body, 'use_declaration'),
      ];
      const parents = b.readTypes(clauses.flatMap((clause) => children(clause, 'name', 'qualified_name')));
      const entity =
        /EntityRepository$/.test(child(node, 'base_clause')?.text ?? '') &&
        REPOSITORY_ENTITY.exec(docBefore(node) + body?.text);
      if (entity)
        parents[0] = { kind: 'generic', base: parents[0], args: [namedInText(entity[1] ?? entity[2], b, 'type')] };
      return parents;
    },
    body: () =>
      void b.readEach([child(node, 'arguments'), ...children(body).filter(({ type }) => type !== 'use_declaration')]),
  });
};

const readFunction: Rule = (node, b) => {
  const [name, doc] = [field(node, 'name'), docBefore(node)];
  b.read(field(node, 'attributes'));
  return b.function({
    name,
    body: field(node, 'body'),
    isExpression: node.type === 'arrow_function',
    setsFields: /^(__construct|setUp|set[A-Z]\w*)$/.test(name?.text ?? ''),
    header() {
      for (const each of children(field(node, 'parameters'))) {
        const variable = field(each, 'name');
        const type = readType(field(each, 'type'), doc, 'param', b, /^\$\w+$/.exec(variable?.text ?? '')?.[0] ?? '$_');
        const scope = each.type === 'property_promotion_parameter' && enclosingScope(b.scope, 'type');
        if (scope) b.declare('variable', child(variable), { scope, type });
        b.parameter(
          variable,
          each.type === 'variadic_parameter' ? builtin('Array', type ?? UNKNOWN) : type,
          'optional',
        );
        b.readEach([field(each, 'default_value'), field(each, 'attributes')]);
      }
      return readType(field(node, 'return_type'), doc, 'return', b);
    },
  });
};

function assign(target: SyntaxNode | undefined, value: Expression, b: FactBuilder): void {
  const property = field(target, 'object')?.text === '$this' && child(target, 'name');
  if (target?.type === 'variable_name') {
    // A variable belongs to its function. A block holds only a narrowed view of it, which the new value also reaches.
    let scope = b.scope;
    for (; scope.kind === 'block' && scope.parent; scope = scope.parent)
      for (const view of scope.names.get(target.text) ?? []) view.values?.push(value);
    b.within(scope, () =>
      scope.names.has(target.text) ? b.reassign(target, value) : b.variable(target, undefined, value),
    );
  } else if (property && b.self().kind === 'self' && enclosingScope(b.scope, 'type')?.names.has(property.text)) {
    b.assignField(b.self(), property, value);
  } else if (target?.type === 'list_literal' || target?.type === 'by_ref')
    for (const each of children(target)) assign(each, UNKNOWN, b);
  else b.read(target);
}

/** Enters a scope for each `$a instanceof B` that must hold if the condition has this outcome. */
function assume(condition: SyntaxNode | undefined, outcome: boolean, b: FactBuilder, depth = 0): void {
  if (!condition || depth > 20) return;
  const [left, right] = children(condition);
  const operator = condition.children.find(({ isNamed }) => !isNamed)?.type ?? '';
  if (condition.type === 'parenthesized_expression') assume(left, outcome, b, depth + 1);
  else if (operator === '!') assume(left, !outcome, b, depth + 1);
  else if ((outcome ? ['&&', 'and'] : ['||', 'or']).includes(operator))
    for (const each of [left, right]) assume(each, outcome, b, depth + 1);
  else if (operator === 'instanceof' && outcome && left.type === 'variable_name' && left.text !== '$this') {
    const value: Expression = { kind: 'narrowed', of: b.read(left), to: readClassName(right, b) };
    b.scope = b.newScope('block');
    b.variable(b.text(left), undefined, value);
  }
}

/** For `if (!is_array($a)) { … $a = [$a]; }` on a parameter of the type `array|A`: it is one `A`, or a list of them. */
function wrappedParameter(node: SyntaxNode, b: FactBuilder): { name: string; item: Expression } | undefined {
  const text = node.type === 'if_statement' ? field(node, 'condition')?.text : undefined;
  const name = /^\(\s*!\s*\\?is_array\((\$\w+)\)\s*\)$/.exec(text ?? '')?.[1];
  if (!name || !field(node, 'body')?.text.includes(`${name} = [${name}];`)) return undefined;
  const type = enclosingScope(b.scope, 'function')?.names.get(name)?.[0].type;
  if (type?.kind !== 'either' || type.options.length !== 2) return undefined;
  const [item, ...others] = type.options.filter((each) => !/^array$/i.test(writtenName(each) ?? ''));
  return item && others.length === 0 ? { name: b.text(name), item } : undefined;
}

/** What follows an assertion, or an `if` that leaves, knows how its condition came out. */
function readStatement(node: SyntaxNode, b: FactBuilder): void {
  b.read(node);
  if (!enclosingScope(b.scope, 'function')) return;
  const wrapped = wrappedParameter(node, b);
  if (wrapped) {
    b.scope = b.newScope('block');
    b.variable(wrapped.name, undefined, builtin('Array', wrapped.item));
  }
  const call = node.type === 'expression_statement' ? child(node, 'function_call_expression') : undefined;
  if (/^\\?assert$/.test(field(call, 'function')?.text ?? '')) assume(child(child(child(call, 'arguments'))), true, b);
  const body = node.type === 'if_statement' ? field(node, 'body') : undefined;
  const last = body?.type === 'compound_statement' ? children(body).at(-1) : body;
  if (/^(return|throw|continue|break)\b/.test(last?.text ?? '')) assume(field(node, 'condition'), false, b);
}

const readArguments = (node: SyntaxNode, b: FactBuilder): Expression[] =>
  b.readEach(children(child(node, 'arguments')));

/** A member's name may itself be computed. */
function readMember(object: Expression, name: SyntaxNode | undefined, b: FactBuilder): Expression {
  if (name?.type === 'name') return b.member(object, name);
  b.read(name);
  return UNKNOWN;
}

/** Imports are kept in the scope around the namespace, which other files do not see. */
function enterNamespace(name: string, outermost: LexicalScope, b: FactBuilder): void {
  b.scope = outermost;
  b.scope = b.newScope('module');
  b.enterNamespace(b.text(name.replaceAll('\\', '.')));
}

const rules: Rules = {
  program(node, b) {
    const outermost = b.scope;
    enterNamespace('', outermost, b);
    for (const each of children(node)) {
      if (each.type !== 'namespace_definition') b.read(each);
      else {
        b.label(field(each, 'name'));
        enterNamespace(field(each, 'name')?.text ?? '', outermost, b);
        b.read(field(each, 'body'));
      }
    }
  },
  namespace_use_declaration(node, b) {
    const prefix = child(node, 'namespace_name')?.descendantsOfType('name') ?? [];
    for (const each of children(field(node, 'body') ?? node, 'namespace_use_clause')) {
      const names = child(each)?.descendantsOfType('name') ?? [];
      b.alias(field(each, 'alias') ?? names.at(-1), b.qualified([...prefix, ...names]), b.scope.parent);
    }
  },
  'class_declaration interface_declaration trait_declaration enum_declaration anonymous_class': readClass,
  'function_definition method_declaration anonymous_function arrow_function': readFunction,
  property_declaration(node, b) {
    const type = readType(field(node, 'type'), docBefore(node), 'var', b);
    b.read(field(node, 'attributes'));
    for (const each of children(node, 'property_element')) {
      const value = field(each, 'default_value');
      // An empty list says nothing of what the property will hold.
      b.variable(child(field(each, 'name')), type, value && value.text !== '[]' ? b.read(value) : undefined);
    }
  },
  const_element: (node, b) => void b.variable(child(node), undefined, b.read(children(node)[1])),
  enum_case: (node, b) => void b.variable(field(node, 'name'), b.self()),
  assignment_expression(node, b) {
    const [left, value] = [field(node, 'left'), b.read(field(node, 'right'))];
    const doc = left?.type === 'variable_name' ? docBefore(node.parent) : '';
    const type = doc && /^\$\w+$/.test(left?.text ?? '') && readType(undefined, doc, 'var', b, left?.text);
    assign(left, type ? instance(type) : value, b);
    return value;
  },
  foreach_statement(node, b) {
    const [list, item, ...body] = children(node);
    const [key, variable] = item?.type === 'pair' ? children(item) : [undefined, item];
    const type = /^\$\w+$/.test(variable?.text ?? '') && readType(undefined, docBefore(node), 'var', b, variable?.text);
    const of = b.read(list);
    if (key) assign(key, UNKNOWN, b);
    assign(variable, type ? instance(type) : { kind: 'indexed', of }, b);
    b.readEach(body);
  },
  compound_statement: (node, b) =>
    b.within(b.scope, () => {
      for (const each of children(node)) readStatement(each, b);
    }),
  'if_statement else_if_clause': (node, b) => {
    const [condition, body, ...alternatives] = children(node);
    b.read(condition);
    b.within(b.scope, () => {
      if (enclosingScope(b.scope, 'function')) assume(condition, true, b);
      const wrapped = wrappedParameter(node, b);
      if (wrapped) {
        b.scope = b.newScope('block');
        b.variable(wrapped.name, wrapped.item);
      }
      b.read(body);
    });
    b.readEach(alternatives);
  },
  catch_clause(node, b) {
    assign(field(node, 'name'), instance(either(b.readEach(children(field(node, 'type'))))), b);
    b.read(field(node, 'body'));
  },
  return_statement: readReturn,
  argument(node, b) {
    b.label(field(node, 'name'));
    return b.read(children(node).at(-1));
  },

  name: (node, b) => b.name(node),
  qualified_name(node, b) {
    const [first, ...names] = node.descendantsOfType('name');
    if (node.text.startsWith('\\')) return b.qualified([first, ...names]);
    return names.reduce((object, name) => b.member(object, name), b.name(first, 'type'));
  },
  variable_name: (node, b) => (node.text === '$this' ? b.self() : b.name(node)),
  'member_access_expression nullsafe_member_access_expression': (node, b) =>
    readMember(b.read(field(node, 'object')), field(node, 'name'), b),
  'member_call_expression nullsafe_member_call_expression': (node, b) => {
    const name = field(node, 'name');
    const call = b.call(readMember(b.read(field(node, 'object')), name, b), readArguments(node, b));
    const [given] = call.args;
    const isRepository = name?.text === 'getRepository' && given?.kind === 'builtin' && given.name === 'Class';
    return isRepository ? builtin('EntityRepository', ...given.args) : call;
  },
  scoped_call_expression: (node, b) =>
    b.call(readMember(readClassName(field(node, 'scope'), b), field(node, 'name'), b), readArguments(node, b)),
  scoped_property_access_expression: (node, b) =>
    readMember(readClassName(field(node, 'scope'), b), child(field(node, 'name')), b),
  class_constant_access_expression(node, b) {
    const [type, name] = children(node);
    return name?.text === 'class'
      ? builtin('Class', readClassName(type, b))
      : readMember(readClassName(type, b), name, b);
  },
  function_call_expression(node, b) {
    const callee = b.read(field(node, 'function'));
    // A function that the namespace lacks is looked for outside any.
    if (!b.scope.file.exports.at(-1)?.parent?.opens) b.open(b.module(''), b.scope.file.exports.at(-1)?.parent);
    return b.call(callee, readArguments(node, b));
  },
  object_creation_expression(node, b) {
    const type = child(node);
    readArguments(node, b);
    const created = readClassName(type, b);
    return type?.type === 'variable_name' ? UNKNOWN : instance(created);
  },
  subscript_expression: readIndexed,
  binary_expression(node, b) {
    const operands = b.readEach(children(node));
    return hasToken(node, '??') ? either(operands) : UNKNOWN;
  },
  conditional_expression: (node, b) => either(b.readEach(children(node)).slice(-2)),
  'parenthesized_expression clone_expression optional_type': readInner,
  named_type: (node, b) => readClassName(child(node), b),
  union_type: readEither,
  primitive_type: (node, b) => (/^(null|false|void)$/.test(node.text) ? NULL : builtin(b.text(node))),
  null: () => NULL,
};

export const php: LanguageRules = {
  family: 'php',
  rules,
  // A function can be in any file, and by custom has no capital.
  findFiles: (finder, from, _module, name) =>
    finder.declaring(from, name, ['.php'], /^[a-z]/.test(name) ? '.php' : undefined),
  modules: 'namespace',
  separatesMethods: true,
};

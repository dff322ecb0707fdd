/** Kotlin: it shares Java's packages and types, and adds companions, extensions and lambdas with a receiver. */
import type { FactBuilder, Rule } from '../facts/fact-builder.ts';
import { builtin, type Expression, either, instance, NULL, UNKNOWN } from '../facts/facts.ts';
import { child, children, hasToken, type SyntaxNode } from '../syntax-nodes.ts';
import { jvm } from './java.ts';
import {
  type LanguageRules,
  type Rules,
  readAs,
  readBlock,
  readConditional,
  readEither,
  readIndexed,
  readInner,
} from './language.ts';

// This grammar names few of a node's parts, so they are told apart by their types and their order.
const TYPES = ['user_type', 'nullable_type', 'function_type', 'parenthesized_type'];
const nameIn = (node: SyntaxNode | undefined): SyntaxNode | undefined => child(node, 'simple_identifier');
const after = (node: SyntaxNode, token: string): SyntaxNode | undefined =>
  node.children.find(({ type }) => type === token)?.nextNamedSibling ?? undefined;

function readTypeParameters(node: SyntaxNode, b: FactBuilder): void {
  for (const each of children(child(node, 'type_parameters')))
    b.typeParameter(child(each, 'type_identifier'), child(each, ...TYPES));
}

const readClass: Rule = (node, b) => {
  const body = child(node, 'class_body', 'enum_class_body');
  b.read(child(node, 'modifiers'));
  return b.type({
    name: child(node, 'type_identifier'),
    form: hasToken(node, 'interface') ? 'interface' : node.type === 'class_declaration' ? 'class' : 'object',
    header() {
      readTypeParameters(node, b);
      return children(node, 'delegation_specifier').map(
        (each) => b.readType(child(each, ...TYPES) ?? child(child(each), ...TYPES)) ?? UNKNOWN,
      );
    },
    body() {
      for (const each of children(child(node, 'primary_constructor'), 'class_parameter')) {
        b.variable(
          nameIn(each),
          b.readType(child(each, ...TYPES)),
          b.readEach([child(each, 'modifiers'), after(each, '=')])[1],
        );
      }
      for (const each of children(node, 'delegation_specifier')) b.read(child(child(each), 'value_arguments'));
      b.read(body);
    },
  });
};

const readFunction: Rule = (node, b) => {
  const [name, list] = [nameIn(node), child(node, 'function_value_parameters')];
  const types = children(node, ...TYPES);
  const receiver = types.find((type) => list && type.startIndex < list.startIndex);
  const body = child(node, 'function_body', 'statements');
  b.read(child(node, 'modifiers'));
  return b.function({
    name,
    body,
    isExpression: body !== undefined && hasToken(body, '='),
    header(declaration) {
      readTypeParameters(node, b);
      declaration.receiver = b.readType(receiver);
      if (declaration.receiver) b.scope.self = instance(declaration.receiver);
      for (const each of children(list)) {
        const isRest = each.previousNamedSibling?.text.endsWith('vararg');
        const type = each.type === 'parameter' ? (b.readType(child(each, ...TYPES)) ?? UNKNOWN) : void b.read(each);
        // An override takes over its parent's defaults, so any parameter may be left out.
        if (type) b.parameter(nameIn(each), isRest ? builtin('Array', type) : type, isRest ? 'rest' : 'optional');
      }
      b.read(child(node, 'constructor_delegation_call'));
      return b.readType(types.find((type) => type !== receiver));
    },
  });
};

/** `given` is what a scope function such as `let` or `apply` passes: as `it`, or as `this`. */
function readLambda(node: SyntaxNode, b: FactBuilder, given: { it?: Expression; self?: Expression } = {}): Expression {
  return b.function({
    body: child(node, 'statements'),
    isExpression: true,
    header() {
      const list = child(node, 'lambda_parameters');
      b.scope.self = given.self;
      if (!list && !given.self) b.parameter('it', given.it);
      for (const each of children(list)) {
        if (each.type === 'variable_declaration')
          b.parameter(nameIn(each), b.readType(child(each, ...TYPES)) ?? given.it);
        else for (const part of children(each)) b.variable(nameIn(part));
      }
      return undefined;
    },
  });
}

function readCall(node: SyntaxNode, b: FactBuilder): Expression {
  const [first, suffix] = children(node);
  const lambda = child(child(suffix, 'annotated_lambda'), 'lambda_literal');
  // `f(x) { … }` may parse as a call of `f(x)`.
  const isSplit = lambda && first.type === 'call_expression' && !child(suffix, 'value_arguments');
  const [called, inner] = isSplit ? children(first) : [first, suffix];
  const callee = b.read(called);
  const args = b.readEach(children(child(inner, 'value_arguments')));
  const typeArgs = b.readEach(children(child(inner, 'type_arguments')));
  const name = 'role' in callee ? callee.name : '';
  const subject = callee.kind === 'member' ? callee.object : name === 'with' ? args[0] : undefined;
  if (lambda && subject && /^(let|also|takeIf|takeUnless|use|apply|run|with)$/.test(name)) {
    const block = readLambda(lambda, b, /^(apply|run|with)$/.test(name) ? { self: subject } : { it: subject });
    return /^(also|apply|take)/.test(name) ? subject : b.call(block, []);
  }
  if (lambda && name === 'lazy') return b.call(readLambda(lambda, b), []);
  if (/^(mutableL|l)istOf$|^(mutableS|s)etOf$|^emptyList$/.test(name))
    return builtin('List', typeArgs[0] ?? either(args));
  return b.call(callee, lambda ? [...args, readLambda(lambda, b)] : args, typeArgs);
}

const readNavigation: Rule = (node, b) => {
  const suffix = child(node, 'navigation_suffix');
  const [object] = b.readEach(children(node).filter(({ type }) => type !== 'navigation_suffix'));
  if (!suffix) return object;
  return hasToken(suffix, 'class')
    ? builtin('Class', object)
    : b.member(object, nameIn(suffix), hasToken(suffix, '::') ? 'call' : 'value');
};

const rules: Rules = {
  source_file(node, b) {
    const name = child(child(node, 'package_header'), 'identifier');
    b.readEach(children(node, 'import_list'));
    b.label(name);
    b.enterNamespace(name ? b.text(name) : '');
    b.readEach(children(node).filter(({ type }) => type !== 'import_list' && type !== 'package_header'));
  },
  import_header(node, b) {
    // A companion's members count as its class's.
    const names = children(child(node, 'identifier')).filter(({ text }) => text !== 'Companion');
    if (child(node, 'wildcard_import')) b.open(b.qualified(names));
    else b.alias(child(child(node, 'import_alias')) ?? names.at(-1), b.qualified(names));
  },
  'class_declaration object_declaration object_literal': readClass,
  companion_object: (node, b) => void b.read(child(node, 'class_body')),
  type_alias: (node, b) =>
    b.typeAlias(child(node, 'type_identifier'), () => {
      readTypeParameters(node, b);
      return b.readType(child(node, ...TYPES));
    }),
  enum_entry(node, b) {
    b.variable(nameIn(node), b.self());
    b.read(child(node, 'value_arguments'));
    const [body, self] = [child(node, 'class_body'), b.self()];
    if (body) b.type({ header: () => [self], body: () => void b.read(body) });
  },
  'function_declaration secondary_constructor anonymous_function anonymous_initializer getter setter': readFunction,
  'property_declaration when_subject': (node, b) => {
    const declared = child(node, 'variable_declaration');
    const delegate = child(child(node, 'property_delegate'));
    const receiver = b.readType(child(node, ...TYPES));
    const scope = { ...b.newScope('block'), self: receiver && instance(receiver) };
    const [value, delegated, getter] = b.within(scope, () =>
      b.readEach([
        after(node, '=') ?? (declared ? undefined : child(node)),
        delegate,
        child(node, 'getter'),
        child(node, 'setter'),
        child(node, 'modifiers'),
      ]),
    );
    const known = delegate?.text.startsWith('lazy')
      ? delegated
      : getter.kind === 'literal'
        ? b.call(getter, [])
        : value;
    b.variable(nameIn(declared), b.readType(child(declared, ...TYPES)), known, node).receiver = receiver;
    for (const each of children(child(node, 'multi_variable_declaration')))
      b.variable(nameIn(each), undefined, undefined, node);
  },
  for_statement: (node, b) =>
    b.inBlock(() => {
      const [declared, list, body] = children(node);
      const item: Expression = { kind: 'iterated', of: b.read(list) };
      if (declared.type === 'variable_declaration')
        b.variable(nameIn(declared), b.readType(child(declared, ...TYPES)), item, list);
      else for (const each of children(declared)) b.variable(nameIn(each));
      b.read(body);
    }),
  catch_block: (node, b) =>
    b.inBlock(() => {
      b.variable(nameIn(node), b.readType(child(node, ...TYPES)));
      b.read(child(node, 'statements'));
    }),
  when_expression: readBlock,
  'statements control_structure_body function_body': (node, b) => b.inBlock(() => b.readEach(children(node)).at(-1)),
  value_argument(node, b) {
    if (hasToken(node, '=')) b.label(nameIn(node));
    return b.read(children(node).at(-1));
  },

  'simple_identifier interpolated_identifier': (node, b) => b.name(node),
  this_expression: (node, b) => (child(node) ? instance(b.name(child(node), 'type')) : b.self()),
  super_expression: (node, b) => (child(node) ? UNKNOWN : b.super()),
  'navigation_expression directly_assignable_expression': readNavigation,
  callable_reference(node, b) {
    const object = child(node, 'type_identifier');
    if (hasToken(node, 'class')) return builtin('Class', b.name(object, 'type'));
    return void (object ? b.member(b.name(object), nameIn(node), 'call') : b.name(nameIn(node), 'call'));
  },
  call_expression: readCall,
  lambda_literal: (node, b) => readLambda(node, b),
  indexing_expression: readIndexed,
  as_expression: (node, b) => instance(b.readEach(children(node)).at(-1) ?? UNKNOWN),
  elvis_expression: readEither,
  if_expression: readConditional,
  'parenthesized_expression postfix_expression nullable_type parenthesized_type': readInner,
  type_projection: (node, b) => b.read(child(node, ...TYPES)),
  user_type: (node, b) =>
    children(node).reduce<Expression | undefined>((base, each) => {
      if (each.type !== 'type_arguments') return base ? b.member(base, each, 'type') : b.name(each, 'type');
      return { kind: 'generic', base: base ?? UNKNOWN, args: b.readEach(children(each)) };
    }, undefined),
  function_type: (node, b) =>
    builtin(
      'Function',
      ...b.readEach(children(child(node, 'function_type_parameters'))),
      ...b.readEach(children(node, ...TYPES).slice(-1)),
    ),
  'string_literal integer_literal long_literal real_literal': readAs(builtin('String')),
  'null_literal jump_expression': readAs(NULL),
};

const CONSTRUCTOR_BELOW =
  /(\bclass \w+(?:<[^\n(]{1,200}>)?)([ \t]*\r?\n\s*(?:(?:@[\w.]+|private|internal|protected|public)\s+){0,5}constructor ?\()/g;
/** A line that ends in a value, and not in a comment or an infix word, with a parenthesis opening the next. */
const PARENTHESIS_BELOW = /[ \t](?=\()(?<=^(?!.*\/\/).*[\w)\]](?<!\b(?:else|to|and|or|in|until))\r?\n\s+)/gm;
/** An annotation with arguments may turn the top-level class below it into an expression. As a call it cannot. */
const CLASS_ANNOTATION =
  /^@(?=[\w.]+\([^()\n]*\)[ \t]*\r?\n(?:@.*\r?\n){0,20}(?:\w+ ){0,4}(?:class|interface|object) )/gm;
const CAST_BELOW = /(\r?\n[ \t]*)(?=as )(?<!\/\/.*\r?\n[ \t]*)as /g;
/** The `=` of `find().name = value` or `find()[key] = value`. */
const ASSIGNMENT_AFTER_CALL = /(\)(?:(?:\?|!!)?\.\w+|\[[^[\]\n]{1,80}\]){1,8} )=(?=\s)/g;

/**
 * The grammar lacks `fun interface`, a constructor below its class's name, `as` at the start of a line and an assignment
 * to part of a call's result. It also reads `(` on a new line as a call.
 */
function respell(code: string): string {
  return code
    .replace(/\bfun(?= interface\b)/g, '   ')
    .replace(PARENTHESIS_BELOW, ';')
    .replace(CLASS_ANNOTATION, ' ')
    .replace(CAST_BELOW, ' as$1')
    .replace(ASSIGNMENT_AFTER_CALL, '$1+')
    .replace(CONSTRUCTOR_BELOW, (_, head: string, rest: string) => `${head}(${rest.slice(0, -1).replace(/\S/g, ' ')}`);
}

export const kotlin: LanguageRules = { ...jvm, rules, respell, hasExtensions: true };

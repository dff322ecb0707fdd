/** TypeScript and JavaScript: a file is a module, and most types are inferred from values. */
import { escapeRegExp } from '../../../text/escapes.ts';
import type { FactBuilder, Rule } from '../../facts/fact-builder.ts';
import {
  builtin,
  CALL_SIGNATURE,
  type Expression,
  either,
  enclosingScope,
  instance,
  NULL,
  UNKNOWN,
} from '../../facts/facts.ts';
import { docType } from '../../facts/written-types.ts';
import { child, children, field, hasToken, type SyntaxNode } from '../../syntax-nodes.ts';
import {
  type LanguageRules,
  type Rules,
  readAs,
  readBlock,
  readConditional,
  readEither,
  readIndexed,
  readInner,
  readReturn,
} from '../language.ts';
import { importRules, moduleNamed, readCommonJsExport, readVueTemplate } from './imports.ts';
import { findModuleFiles } from './module-paths.ts';

const GLOBALS = /^(console|process|document|localStorage|sessionStorage|navigator)$/;
/** Functions of JavaScript, Vue and React whose result has the members of their first argument. */
const WRAPPERS = /^(Object\.freeze|reactive|readonly|markRaw|useCallback)$/;
/** Of these types' arguments, only the first is what a loop gets. */
const ITERATORS = /^(Async)?(Generator|Iterable|Iterator|IterableIterator)$/;

const isTyped = (path: string): boolean => /\.[cm]?tsx?$/.test(path);

function readTypeParameters(node: SyntaxNode, b: FactBuilder): void {
  for (const each of children(field(node, 'type_parameters')))
    b.typeParameter(field(each, 'name'), field(each, 'constraint'));
}

/** A name that is taken out of an object is another name for that member. */
function destructure(pattern: SyntaxNode | undefined, value: Expression, b: FactBuilder): void {
  if (pattern?.type === 'identifier') {
    if (value.kind === 'member' && value.role !== 'call') b.alias(pattern, value);
    else b.variable(pattern, undefined, value);
  } else if (pattern?.type === 'shorthand_property_identifier_pattern') b.alias(pattern, b.member(value, pattern));
  else if (pattern?.type === 'pair_pattern')
    destructure(field(pattern, 'value'), b.member(value, field(pattern, 'key')), b);
  else if (pattern?.type.endsWith('assignment_pattern')) {
    b.read(field(pattern, 'right'));
    destructure(field(pattern, 'left'), value, b);
  } else
    for (const each of children(pattern)) destructure(each, pattern?.type === 'object_pattern' ? value : UNKNOWN, b);
}

/** Only a method with a body counts, since what implements a bare signature often takes fewer parameters. */
function isRequired(parameter: SyntaxNode, b: FactBuilder): boolean {
  if (parameter.type !== 'required_parameter' || field(parameter, 'value') || !isTyped(b.file.path)) return false;
  return parameter.parent?.parent?.type === 'method_definition' && !mayBeVoid(field(parameter, 'type'), b);
}

/** An argument of type `void` may be left out, and a type parameter may stand for that. */
function mayBeVoid(type: SyntaxNode | undefined, b: FactBuilder): boolean {
  const ofClass = enclosingScope(b.scope, 'type')?.owner?.typeParameters ?? [];
  return /\bvoid\b/.test(type?.text ?? '') || ofClass.some(({ name }) => name === child(type)?.text);
}

function readParameter(node: SyntaxNode, doc: string, b: FactBuilder): void {
  const pattern = field(node, 'pattern');
  const name = pattern?.type === 'identifier' ? pattern : undefined;
  const type =
    b.readType(field(node, 'type')) ??
    (name && docType(doc, `param\\s+\\{(.+?)\\}\\s+\\[?${escapeRegExp(name.text)}\\b`, b));
  const value = b.read(field(node, 'value'));
  b.readEach(children(node, 'decorator'));
  if (pattern?.type === 'this') {
    b.scope.self = instance(type ?? UNKNOWN);
    return;
  }
  const members = enclosingScope(b.scope, 'type');
  if (name && members && (child(node, 'accessibility_modifier') || hasToken(node, 'readonly'))) {
    // A constructor's parameter with a modifier is a field as well.
    const declaration = b.declare('variable', name, { scope: members, type, values: [value] });
    b.scope.names.set(declaration.name, [declaration]);
    return;
  }
  b.parameter(name, type, pattern?.type === 'rest_pattern' ? 'rest' : isRequired(node, b) ? 'one' : 'optional');
  if (pattern?.type === 'rest_pattern') b.variable(child(pattern), type);
  else if (!name) destructure(pattern, instance(type ?? UNKNOWN), b);
}

function docBefore(node: SyntaxNode, b: FactBuilder): string {
  if (isTyped(b.file.path)) return '';
  const before = (node.parent?.type === 'export_statement' ? node.parent : node).previousNamedSibling;
  return before?.type === 'comment' ? before.text : '';
}

function readFunction(node: SyntaxNode, b: FactBuilder, name: SyntaxNode | undefined): Expression {
  const body = field(node, 'body');
  const doc = docBefore(node, b);
  return b.function({
    name,
    body,
    isExpression: body?.type !== 'statement_block',
    header(declaration) {
      declaration.isAsync = hasToken(node, 'async');
      if (node.type.includes('function_')) b.scope.self = UNKNOWN;
      readTypeParameters(node, b);
      if (field(node, 'parameter')) b.parameter(field(node, 'parameter'));
      for (const each of children(field(node, 'parameters'))) readParameter(each, doc, b);
      const written = b.readType(field(node, 'return_type')) ?? docType(doc, 'returns?\\s+\\{(.+?)\\}', b);
      return node.type.startsWith('generator') ? (written ?? UNKNOWN) : written;
    },
  });
}

const readMethod: Rule = (node, b) => {
  const name = field(node, 'name');
  const isGetter = hasToken(node, 'get');
  if (!isGetter && !hasToken(node, 'set')) return readFunction(node, b, name);
  const accessor = readFunction(node, b, undefined);
  const known = name && b.scope.names.get(name.text)?.[0];
  const property = b.variable(name);
  if (isGetter) (known ?? property).values = [b.call(accessor, [])];
  return undefined;
};

/** A variable, field or key. One whose value is written as a function is that function. */
function readNamedValue(
  name: SyntaxNode | undefined,
  type: SyntaxNode | undefined,
  value: SyntaxNode | undefined,
  b: FactBuilder,
): void {
  // A string that is a whole type, as in `kind: 'send'`, tags a value and names no member.
  if (child(type)?.type === 'literal_type') b.label(type);
  const written = value ? (type ? undefined : value) : child(type);
  if (written && /^(arrow_function|function_expression|function_type)$/.test(written.type))
    readFunction(written, b, name);
  else if (written?.type === 'object' && b.scope.kind === 'module') readObject(written, b, name);
  else b.variable(name, b.readType(type), value && b.read(value));
}

function readObject(node: SyntaxNode, b: FactBuilder, name?: SyntaxNode): Expression {
  const spreads = children(node, 'spread_element');
  return b.type({
    name,
    form: 'object',
    header: () => spreads.map((spread) => b.read(child(spread))),
    body() {
      const members = b.scope;
      // Outside its methods, `this` is still that of the code around the object.
      const outside = { ...members, self: undefined };
      for (const each of children(node)) {
        const [key, value] = [field(each, 'key'), field(each, 'value')];
        if (each.type === 'method_definition') b.read(each);
        else if (each.type === 'shorthand_property_identifier') b.alias(each, b.name(each));
        else if (key?.type === 'property_identifier') b.within(outside, () => readNamedValue(key, undefined, value, b));
        else if (key) b.within(outside, () => b.readEach([key, value]));
      }
    },
  });
}

const readClass: Rule = (node, b) => {
  b.readEach(children(node, 'decorator'));
  return b.type({
    name: field(node, 'name'),
    form: node.type === 'interface_declaration' ? 'interface' : 'class',
    header() {
      readTypeParameters(node, b);
      const heritage = child(node, 'class_heritage');
      const clause = child(heritage, 'extends_clause');
      const args = b.readEach(children(field(clause, 'type_arguments')));
      const base = clause ? [b.read(field(clause, 'value'))] : [];
      return [
        ...base.map((each): Expression => (args.length > 0 ? { kind: 'generic', base: each, args } : each)),
        ...b.readTypes(children(child(heritage, 'implements_clause') ?? child(node, 'extends_type_clause'))),
      ];
    },
    body: () => void b.readEach(children(field(node, 'body'))),
  });
};

function readCall(node: SyntaxNode, b: FactBuilder): Expression {
  const called = field(node, 'function');
  const given = children(field(node, 'arguments'));
  const name = called?.childCount === 0 || called?.type === 'member_expression' ? called.text : '';
  if ((name === 'require' || called?.type === 'import') && given[0]?.type === 'string') return moduleNamed(given[0], b);
  // The grammar binds `await` too tightly in `await f<T>()`.
  const isAwaited = called?.type === 'await_expression';
  const callee = b.read(isAwaited ? child(called) : called);
  const [args, typeArgs] = [b.readEach(given), b.readEach(children(field(node, 'type_arguments')))];
  if (WRAPPERS.test(name)) return args[0] ?? UNKNOWN;
  if (/^(ref|shallowRef|useRef)$/.test(name)) return builtin('Ref', typeArgs[0] ?? args[0] ?? UNKNOWN);
  if (name === 'computed') return builtin('Ref', typeArgs[0] ?? b.call(args[0] ?? UNKNOWN, []));
  // A Pinia store has what its setup function returns.
  if (name === 'defineStore' && given[1]?.type === 'arrow_function') return args[1];
  if (name === 'storeToRefs') return args[0] ?? UNKNOWN;
  const call = b.call(callee, args, typeArgs);
  const isCounted =
    field(node, 'arguments')?.type === 'arguments' && given.every(({ type }) => type !== 'spread_element');
  if (!isCounted && 'argumentCount' in call.callee) call.callee.argumentCount = undefined;
  return isAwaited ? { kind: 'awaited', of: call } : call;
}

const rules: Rules = {
  ...importRules,
  'class class_declaration abstract_class_declaration interface_declaration': readClass,
  'function_declaration generator_function_declaration function_signature': (node, b) =>
    readFunction(node, b, field(node, 'name')),
  'arrow_function function_expression generator_function function_type construct_signature': (node, b) =>
    readFunction(node, b, undefined),
  call_signature(node, b) {
    b.declare('function', CALL_SIGNATURE);
    readFunction(node, b, undefined);
  },
  'method_definition method_signature abstract_method_signature': readMethod,
  'public_field_definition property_signature': (node, b) => {
    b.readEach(children(node, 'decorator'));
    readNamedValue(field(node, 'name'), field(node, 'type'), field(node, 'value'), b);
  },
  type_alias_declaration(node, b) {
    const [name, value] = [field(node, 'name'), field(node, 'value')];
    const header = () => readTypeParameters(node, b);
    if (value?.type === 'object_type')
      b.type({ name, form: 'interface', header, body: () => void b.readEach(children(value)) });
    else
      b.typeAlias(name, () => {
        header();
        return b.read(value);
      });
  },
  enum_declaration: (node, b) =>
    b.type({
      name: field(node, 'name'),
      body() {
        for (const each of children(field(node, 'body')))
          b.variable(field(each, 'name') ?? each, undefined, b.read(field(each, 'value')));
      },
    }),
  'internal_module module': (node, b) => {
    const name = child(node, 'identifier');
    b.type({
      name: name && b.scope.names.has(name.text) ? undefined : name,
      form: 'object',
      body() {
        // Inside a namespace, its members need no qualifier.
        b.open(b.self());
        b.readEach(children(field(node, 'body')));
      },
    });
  },
  variable_declarator(node, b) {
    const [name, type, value] = [field(node, 'name'), field(node, 'type'), field(node, 'value')];
    if (name?.type !== 'identifier') {
      const read = b.read(value);
      destructure(name, type ? instance(b.read(type)) : read, b);
    } else if (field(value, 'function')?.text === 'require') b.alias(name, b.read(value));
    else readNamedValue(name, type, value, b);
  },
  assignment_expression(node, b) {
    const [left, right] = [field(node, 'left'), field(node, 'right')];
    if (left && readCommonJsExport(left, right, b)) return undefined;
    const value = b.read(right);
    const property = field(left, 'object')?.type === 'this' && field(left, 'property');
    if (property) b.assignField(b.self(), property, value);
    else if (left?.type === 'identifier') b.reassign(left, value);
    else b.read(left);
    return value;
  },
  for_in_statement: (node, b) =>
    b.inBlock(() => {
      const of = b.read(field(node, 'right'));
      if (field(node, 'kind'))
        destructure(field(node, 'left'), hasToken(node, 'of') ? { kind: 'iterated', of } : builtin('string'), b);
      b.read(field(node, 'body'));
    }),
  catch_clause: (node, b) =>
    b.inBlock(() => {
      destructure(field(node, 'parameter'), UNKNOWN, b);
      b.read(field(node, 'body'));
    }),
  'statement_block for_statement switch_body': readBlock,
  return_statement: readReturn,
  jsx_attribute(node, b) {
    b.label(child(node));
    b.readEach(children(node).slice(1));
  },

  identifier: (node, b) =>
    GLOBALS.test(node.text) && !b.occurrences.within(node) ? builtin(b.text(node)) : b.name(node),
  type_identifier: (node, b) => b.name(node, 'type'),
  'this this_type': (_, b) => b.self(),
  super: (_, b) => b.super(),
  member_expression: (node, b) => b.member(b.read(field(node, 'object')), field(node, 'property')),
  nested_type_identifier: (node, b) => b.member(b.read(field(node, 'module')), field(node, 'name'), 'type'),
  call_expression: readCall,
  new_expression(node, b) {
    const [base, args] = [b.read(field(node, 'constructor')), b.readEach(children(field(node, 'type_arguments')))];
    b.read(field(node, 'arguments'));
    if (base.kind === 'name' && base.name === 'Proxy') return UNKNOWN;
    return instance(args.length > 0 ? { kind: 'generic', base, args } : base);
  },
  object: (node, b) => readObject(node, b),
  array: (node, b) => builtin('Array', either(b.readEach(children(node)))),
  subscript_expression: readIndexed,
  await_expression: (node, b) => ({ kind: 'awaited', of: b.read(child(node)) }),
  as_expression(node, b) {
    const [value, type] = b.readEach(children(node));
    return type ? instance(type) : value;
  },
  type_assertion: (node, b) => instance(b.readEach(children(node))[0]),
  ternary_expression: readConditional,
  binary_expression(node, b) {
    const operands = b.readEach(children(node));
    const operator = field(node, 'operator')?.type;
    return operator === '&&'
      ? operands[1]
      : operator === '||' || operator === '??'
        ? either(operands)
        : builtin('string');
  },
  'parenthesized_expression non_null_expression satisfies_expression type_annotation parenthesized_type readonly_type literal_type constraint type_arguments type_query':
    readInner,
  generic_type(node, b) {
    const name = field(node, 'name');
    const [base, args] = [b.read(name), b.readEach(children(field(node, 'type_arguments')))];
    return { kind: 'generic', base, args: ITERATORS.test(name?.text ?? '') ? args.slice(0, 1) : args };
  },
  array_type: (node, b) => builtin('Array', b.read(child(node))),
  union_type: readEither,
  intersection_type: (node, b) => b.type({ header: () => b.readEach(children(node)), body() {} }),
  object_type: (node, b) => b.type({ form: 'interface', body: () => void b.readEach(children(node)) }),
  predefined_type: (node, b) => (node.text === 'void' ? NULL : builtin(b.text(node))),
  'string template_string regex number true false': readAs(builtin('string')),
  'null undefined': () => NULL,
};

export const typescript: LanguageRules = {
  family: 'js',
  rules,
  findFiles: findModuleFiles,
  requiresArguments: isTyped,
  readMarkup: readVueTemplate,
  modules: 'file',
};

/** Java: a public type is in the file of its name, and every variable but a lambda's has its type written. */
import type { FactBuilder, Rule } from '../facts/fact-builder.ts';
import { builtin, type Expression, either, instance, NULL, UNKNOWN } from '../facts/facts.ts';
import { child, children, field, type SyntaxNode } from '../syntax-nodes.ts';
import {
  type LanguageRules,
  type Rules,
  readAs,
  readBlock,
  readConditional,
  readIndexed,
  readInner,
} from './language.ts';

/** What Java and Kotlin have in common. */
export const jvm = {
  family: 'jvm',
  findFiles: (finder, from, _module, name) => finder.declaring(from, name, ['.java', '.kt'], '.kt'),
  modules: 'namespace',
  isStatic: true,
  hasImplicitThis: true,
  separatesMethods: true,
  hasBeanProperties: true,
} satisfies Partial<LanguageRules>;

/** Undefined for `var`, and for Lombok's `val`. */
function writtenType(node: SyntaxNode, b: FactBuilder): Expression | undefined {
  const type = field(node, 'type');
  if (type?.text === 'var' || type?.text === 'val') return undefined;
  const read = b.readType(type);
  return read && field(node, 'dimensions') ? builtin('Array', read) : read;
}

function readTypeParameters(node: SyntaxNode, b: FactBuilder): void {
  for (const each of children(field(node, 'type_parameters'))) {
    const bounds = children(child(each, 'type_bound'));
    b.typeParameter(child(each, 'type_identifier'), bounds.length === 1 ? bounds[0] : undefined);
  }
}

const readTypeDeclaration: Rule = (node, b) => {
  b.read(child(node, 'modifiers'));
  b.type({
    name: field(node, 'name'),
    form: node.type === 'interface_declaration' ? 'interface' : 'class',
    header() {
      readTypeParameters(node, b);
      b.read(field(node, 'permits'));
      const clauses = children(node, 'superclass', 'super_interfaces', 'extends_interfaces');
      return b.readTypes(clauses.flatMap((clause) => children(child(clause, 'type_list') ?? clause)));
    },
    body() {
      // A record's component is a field, and a method of the same name.
      for (const component of children(field(node, 'parameters'))) {
        const type = writtenType(component, b);
        b.declare('function', field(component, 'name'), { type, parameters: [], arity: { least: 0, most: 0 } });
        b.variable(field(component, 'name'), type);
      }
      b.read(field(node, 'body'));
    },
  });
};

const readMethod: Rule = (node, b) => {
  const isConstructor = node.type.includes('constructor');
  b.read(child(node, 'modifiers'));
  if (isConstructor) b.name(field(node, 'name'), 'type');
  b.function({
    name: isConstructor ? undefined : field(node, 'name'),
    body: field(node, 'body'),
    header() {
      readTypeParameters(node, b);
      b.readEach([field(node, 'parameters'), child(node, 'throws')]);
      return writtenType(node, b) ?? UNKNOWN;
    },
  });
};

function anonymousClass(body: SyntaxNode, supertype: Expression, b: FactBuilder): Expression {
  return b.type({ header: () => [supertype], body: () => void b.read(body) });
}

const rules: Rules = {
  program(node, b) {
    b.readEach(children(node, 'import_declaration'));
    const name = child(child(node, 'package_declaration'), 'scoped_identifier', 'identifier');
    b.label(name);
    b.enterNamespace(name ? b.text(name) : '');
    b.readEach(children(node).filter(({ type }) => type !== 'import_declaration' && type !== 'package_declaration'));
  },
  import_declaration(node, b) {
    const names = node.descendantsOfType('identifier');
    if (child(node, 'asterisk')) b.open(b.qualified(names));
    else b.alias(names.at(-1), b.qualified(names));
  },
  'class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration':
    readTypeDeclaration,
  'method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration':
    readMethod,
  enum_constant(node, b) {
    b.variable(field(node, 'name'), b.self());
    b.read(field(node, 'arguments'));
    const body = field(node, 'body');
    if (body) anonymousClass(body, b.self(), b);
  },
  'field_declaration constant_declaration local_variable_declaration': (node, b) => {
    b.read(child(node, 'modifiers'));
    const type = writtenType(node, b);
    for (const each of children(node, 'variable_declarator')) {
      const own = type && field(each, 'dimensions') ? builtin('Array', type) : type;
      b.variable(field(each, 'name'), own, b.read(field(each, 'value')), field(each, 'name'));
    }
  },
  formal_parameter(node, b) {
    b.read(child(node, 'modifiers'));
    b.parameter(field(node, 'name'), writtenType(node, b));
  },
  spread_parameter(node, b) {
    const type = b.readType(children(node).find((each) => each.type !== 'modifiers')) ?? UNKNOWN;
    b.parameter(field(child(node, 'variable_declarator'), 'name'), builtin('Array', type), 'rest');
  },
  catch_formal_parameter: (node, b) =>
    void b.variable(field(node, 'name'), either(b.readTypes(children(child(node, 'catch_type'))))),
  resource(node, b) {
    if (field(node, 'name')) b.variable(field(node, 'name'), writtenType(node, b), b.read(field(node, 'value')), node);
    else b.readEach(children(node));
  },
  enhanced_for_statement: (node, b) =>
    b.inBlock(() => {
      const value = field(node, 'value');
      b.variable(field(node, 'name'), writtenType(node, b), { kind: 'iterated', of: b.read(value) }, value);
      b.read(field(node, 'body'));
    }),
  instanceof_expression(node, b) {
    b.readEach([field(node, 'left'), field(node, 'pattern')]);
    b.variable(field(node, 'name'), b.readType(field(node, 'right')), undefined, node);
  },
  'type_pattern record_pattern_component': (node, b) => {
    const [type, name] = children(node);
    b.variable(name, type?.text === 'var' ? undefined : b.readType(type), undefined, node);
  },
  lambda_expression(node, b) {
    const [parameters, body] = [field(node, 'parameters'), field(node, 'body')];
    return b.function({
      body,
      header() {
        if (parameters?.type === 'formal_parameters') b.read(parameters);
        else
          for (const name of parameters?.type === 'identifier' ? [parameters] : children(parameters)) b.parameter(name);
        return UNKNOWN;
      },
    });
  },
  'block for_statement catch_clause try_with_resources_statement switch_block switch_rule': readBlock,
  // A case names an enum's constant without its type.
  switch_label(node, b) {
    for (const each of children(node)) {
      if (each.type === 'identifier') b.label(each);
      else b.read(each);
    }
  },
  'annotation marker_annotation': (node, b) => void [b.readType(field(node, 'name')), b.read(field(node, 'arguments'))],
  element_value_pair(node, b) {
    b.member(b.name(field(node.parent?.parent, 'name'), 'type'), field(node, 'key'), 'call');
    b.read(field(node, 'value'));
  },

  identifier: (node, b) => b.name(node),
  type_identifier: (node, b) => b.name(node, 'type'),
  'scoped_type_identifier scoped_identifier': (node, b) => {
    const [outer, name] = [child(node), children(node).at(-1)];
    return b.member(b.readType(outer) ?? UNKNOWN, name, 'type');
  },
  generic_type: (node, b) => ({
    kind: 'generic',
    base: b.read(child(node)),
    args: b.readEach(children(child(node, 'type_arguments'))),
  }),
  array_type: (node, b) => builtin('Array', b.read(field(node, 'element'))),
  'wildcard annotated_type': (node, b) => b.readEach(children(node)).at(-1),
  this: (_, b) => b.self(),
  super: (_, b) => b.super(),
  field_access(node, b) {
    const [object, name] = [b.read(field(node, 'object')), field(node, 'field')];
    return name?.type === 'this' ? instance(object) : b.member(object, name);
  },
  method_invocation(node, b) {
    const [object, name] = [field(node, 'object'), field(node, 'name')];
    const callee = object ? b.member(b.read(object), name) : b.name(name);
    return b.call(
      callee,
      b.readEach(children(field(node, 'arguments'))),
      b.readEach(children(field(node, 'type_arguments'))),
    );
  },
  method_reference(node, b) {
    const [object, ...others] = children(node);
    b.member(b.read(object), others.at(-1), 'call');
  },
  object_creation_expression(node, b) {
    const [type, body] = [b.readType(field(node, 'type')) ?? UNKNOWN, child(node, 'class_body')];
    b.read(field(node, 'arguments'));
    return instance(body ? anonymousClass(body, type, b) : type);
  },
  cast_expression(node, b) {
    b.read(field(node, 'value'));
    return instance(either(b.readTypes(node.childrenForFieldName('type'))));
  },
  class_literal: (node, b) => builtin('Class', b.read(child(node))),
  array_access: readIndexed,
  ternary_expression: readConditional,
  'parenthesized_expression assignment_expression': readInner,
  binary_expression: readAs(builtin('String')),
  'string_literal character_literal decimal_integer_literal true false integral_type boolean_type floating_point_type':
    () => builtin('String'),
  null_literal: () => NULL,
};

export const java: LanguageRules = {
  ...jvm,
  rules,
  isLocalBlock: (before) =>
    /(\)|\bthrows [\w., ]+|\belse|\btry|->)\s*$/.test(before.slice(-200)) && !/\brecord\s+\w+\s*[(<]/.test(before),
};

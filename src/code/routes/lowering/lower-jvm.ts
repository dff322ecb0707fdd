/** Lowers Java and Kotlin, in which annotations declare the routes, so that methods need no bodies. */
import { child, children, field, fieldText, hasToken, lineOf, type SyntaxNode } from '../../syntax-nodes.ts';
import { block, type CallExpression, declare, type Expression, lastName, member, NOTHING } from '../expression.ts';
import {
  asFirstChild,
  asJoin,
  asList,
  asMember,
  asName,
  asNothing,
  asString,
  declareClass,
  dotted,
  type Lowerer,
  type LoweringRules,
} from './lowerer.ts';

/** A class is found by its own name, so only the import of a class's member binds anything. */
function lowerImport(node: SyntaxNode): Expression {
  const [, owner, name] = /\b([A-Z]\w*)(?:\.Companion)?\.(\w+|\*)\s*;?\s*$/.exec(node.text) ?? [];
  const from = dotted(owner);
  if (!from) return NOTHING;
  return name === '*' ? { kind: 'import all', from } : declare(name, member(from, name));
}

function javaAnnotations(node: SyntaxNode, lowerer: Lowerer): CallExpression[] {
  return children(child(node, 'modifiers'), 'annotation', 'marker_annotation').map((annotation) =>
    lowerer.call(dotted(fieldText(annotation, 'name')), field(annotation, 'arguments'), annotation),
  );
}

export const JAVA: LoweringRules = {
  entry: (node, lowerer) =>
    node.type === 'element_value_pair'
      ? { key: fieldText(node, 'key'), value: lowerer.field(node, 'value') }
      : undefined,
  nodes: {
    identifier: asName,
    string_literal: asString,
    binary_expression: asJoin('+'),
    parenthesized_expression: asFirstChild,
    field_access: asMember('object', 'field'),
    'element_value_array_initializer array_initializer': asList,
    'package_declaration constructor_declaration static_initializer method_invocation': asNothing,
    import_declaration: lowerImport,
    'field_declaration constant_declaration': (node, lowerer) =>
      block(
        children(node, 'variable_declarator').map((each) =>
          declare(fieldText(each, 'name'), lowerer.field(each, 'value')),
        ),
      ),
    method_declaration: (node, lowerer) =>
      lowerer.declaration(node, {
        annotations: javaAnnotations(node, lowerer),
        result: dotted(fieldText(node, 'type')),
      }),
    'class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration': (
      node,
      lowerer,
    ) => {
      const name = field(node, 'name') ?? node;
      const bases = children(node, 'superclass', 'super_interfaces', 'extends_interfaces')
        .flatMap((clause) => children(child(clause, 'type_list') ?? clause))
        .flatMap((base) => dotted(base.text) ?? []);
      return declareClass(name, {
        bases,
        annotations: javaAnnotations(node, lowerer),
        body: lowerer.members(field(node, 'body')),
        isAbstract: hasToken(child(node, 'modifiers'), 'abstract') || /^(interface|annotation)/.test(node.type),
      });
    },
  },
};

function kotlinAnnotations(node: SyntaxNode, lowerer: Lowerer): CallExpression[] {
  return children(child(node, 'modifiers'), 'annotation').map((annotation) => {
    const inner = children(annotation).at(-1);
    return lowerer.call(dotted(inner?.text), child(inner, 'value_arguments'), annotation);
  });
}

export const KOTLIN: LoweringRules = {
  // At the top of a file the grammar may take annotations for an expression, which loses the class or its prefix.
  // After a modifier they can only belong to a declaration.
  prepare: (text) => text.replace(/^@(?!file:)/gm, 'public @'),
  entry(node, lowerer) {
    if (node.type !== 'value_argument') return undefined;
    const parts = children(node);
    return { key: parts.length > 1 ? parts[0].text : undefined, value: lowerer.lower(parts.at(-1)) };
  },
  nodes: {
    'simple_identifier interpolated_identifier': asName,
    string_literal: asString,
    additive_expression: asJoin('+'),
    'parenthesized_expression interpolated_expression': asFirstChild,
    collection_literal: asList,
    'package_header anonymous_initializer secondary_constructor': asNothing,
    import_header: lowerImport,
    navigation_expression: (node, lowerer) =>
      member(asFirstChild(node, lowerer), child(children(node).at(-1))?.text ?? ''),
    call_expression: (node, lowerer) =>
      lastName(asFirstChild(node, lowerer)) === 'arrayOf'
        ? { kind: 'list', entries: lowerer.entries(child(children(node)[1], 'value_arguments')) }
        : NOTHING,
    property_declaration: (node, lowerer) =>
      declare(child(child(node, 'variable_declaration'))?.text ?? '', lowerer.lower(children(node).at(-1))),
    function_declaration(node, lowerer) {
      const [name = node] = children(node, 'simple_identifier');
      const result = dotted(children(node, 'user_type').at(-1)?.text);
      const annotations = kotlinAnnotations(node, lowerer);
      return lowerer.declaration(node, { name: name.text, line: lineOf(name), annotations, result });
    },
    'class_declaration object_declaration': (node, lowerer) => {
      const [name = node] = children(node, 'type_identifier');
      const modifiers = children(child(node, 'modifiers'), 'inheritance_modifier').map(({ text }) => text);
      return declareClass(name, {
        bases: children(node, 'delegation_specifier').flatMap((base) => dotted(base.text) ?? []),
        annotations: kotlinAnnotations(node, lowerer),
        body: lowerer.members(child(node, 'class_body')),
        isAbstract: modifiers.includes('abstract') || hasToken(node, 'interface'),
      });
    },
  },
};

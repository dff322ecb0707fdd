/** Lowers C#. */
import { child, children, field, fieldText, hasModifier, type SyntaxNode } from '../../syntax-nodes.ts';
import { block, type CallExpression, declare, member, NOTHING, named, type Parameter, text } from '../expression.ts';
import {
  asAssignment,
  asFirstChild,
  asJoin,
  asList,
  asName,
  asNothing,
  asReturn,
  asScope,
  asString,
  declareClass,
  dotted,
  type Lowerer,
  type LoweringRules,
} from './lowerer.ts';

function attributes(node: SyntaxNode, lowerer: Lowerer): CallExpression[] {
  return children(node, 'attribute_list')
    .flatMap((list) => children(list, 'attribute'))
    .map((attribute) => {
      const name = dotted(fieldText(attribute, 'name').replace(/Attribute$/, ''));
      return lowerer.call(name, child(attribute, 'attribute_argument_list'), attribute);
    });
}

function parameters(node: SyntaxNode): Parameter[] {
  const list = field(node, 'parameters');
  if (list?.type === 'implicit_parameter') return [{ name: list.text }];
  return children(list).map((each) => ({ name: fieldText(each, 'name'), type: dotted(fieldText(each, 'type')) }));
}

export const C_SHARP: LoweringRules = {
  routingWords: /\bMap[A-Z]\w*[(<]|WebApplication|RouteBuilder|RouteGroupBuilder/,
  entry(node, lowerer) {
    if (!node.type.endsWith('argument')) return undefined;
    const value = lowerer.lower(children(node).at(-1));
    if (value.kind !== 'assign' || value.target.kind !== 'name') return { key: field(node, 'name')?.text, value };
    return { key: value.target.name, value: value.value };
  },
  nodes: {
    'identifier this': asName,
    generic_name: asFirstChild,
    'string_literal interpolated_string_expression': asString,
    verbatim_string_literal: (node) => text(node.text.slice(2, -1)),
    interpolation: (node, lowerer) => lowerer.lower(children(node)[1]),
    binary_expression: asJoin('+'),
    'parenthesized_expression await_expression arrow_expression_clause expression_element collection_element':
      asFirstChild,
    'initializer_expression collection_expression': asList,
    'implicit_array_creation_expression array_creation_expression': (node, lowerer) =>
      lowerer.lower(children(node).at(-1)),
    block: asScope,
    return_statement: asReturn,
    assignment_expression: asAssignment,
    'constructor_declaration attribute_list': asNothing,
    using_directive(node) {
      const from = dotted(/^using static .*?(\w+);/.exec(node.text)?.[1]);
      return from ? { kind: 'import all', from } : NOTHING;
    },
    member_access_expression: (node, lowerer) =>
      member(lowerer.field(node, 'expression'), fieldText(node, 'name').replace(/<.*/s, '')),
    invocation_expression(node, lowerer) {
      const [callee, args] = [field(node, 'function'), field(node, 'arguments')];
      if (callee?.text === 'nameof') return text(/(\w+)\W*$/.exec(args?.text ?? '')?.[1] ?? '');
      return lowerer.call(lowerer.lower(callee), args, args ?? node);
    },
    object_creation_expression: (node, lowerer) =>
      lowerer.call(dotted(fieldText(node, 'type')), field(node, 'arguments'), node),
    variable_declaration: (node, lowerer) =>
      block(
        children(node, 'variable_declarator').map((each) =>
          declare(fieldText(each, 'name'), lowerer.lower(children(each)[1]), dotted(fieldText(node, 'type'))),
        ),
      ),
    property_declaration: (node, lowerer) => declare(fieldText(node, 'name'), lowerer.field(node, 'value')),
    lambda_expression: (node, lowerer) => lowerer.function(node, { parameters: parameters(node) }),
    'method_declaration local_function_statement': (node, lowerer) => {
      const all = parameters(node);
      const isExtension = hasModifier(child(field(node, 'parameters')), 'this');
      return lowerer.declaration(node, {
        parameters: isExtension ? all.slice(1) : all,
        receiver: isExtension ? all[0] : undefined,
        annotations: attributes(node, lowerer),
        isPublic: hasModifier(node, 'public') && !hasModifier(node, 'static'),
      });
    },
    'class_declaration interface_declaration record_declaration struct_declaration': (node, lowerer) => {
      const name = field(node, 'name') ?? node;
      return declareClass(name, {
        bases: children(child(node, 'base_list')).map((base) => dotted(base.text) ?? named('')),
        annotations: attributes(node, lowerer),
        body: lowerer.members(field(node, 'body')),
        isAbstract: hasModifier(node, 'abstract') || node.type === 'interface_declaration',
      });
    },
  },
};

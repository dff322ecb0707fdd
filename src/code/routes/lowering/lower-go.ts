/** Lowers Go. A struct is a class with typed fields, and a method is a function named `Type.Method`. */
import { child, children, field, fieldText, type SyntaxNode } from '../../syntax-nodes.ts';
import { block, declare, type Expression, lastName, NOTHING, type Parameter } from '../expression.ts';
import {
  asAssignment,
  asFirstChild,
  asJoin,
  asList,
  asMember,
  asName,
  asReturn,
  asScope,
  asString,
  declareClass,
  dotted,
  type Lowerer,
  type LoweringRules,
} from './lowerer.ts';

/** Parameters or fields, of which several may share a type. An embedded field is named after its type. */
function typedNames(list: SyntaxNode | undefined): Parameter[] {
  return children(list).flatMap((each) => {
    const type = dotted(fieldText(each, 'type'));
    const names = each.childrenForFieldName('name').map(({ text }) => text);
    return (names.length > 0 ? names : [lastName(type) ?? '_']).map((name) => ({ name, type }));
  });
}

function lowerFunction(node: SyntaxNode, lowerer: Lowerer): Expression {
  const [receiver] = typedNames(field(node, 'receiver'));
  const results = field(node, 'result');
  const result = results?.type === 'parameter_list' ? typedNames(results)[0]?.type : dotted(results?.text);
  const lowered = lowerer.function(node, { parameters: typedNames(field(node, 'parameters')), receiver, result });
  if (!lowered.name) return lowered;
  return declare(receiver ? `${lastName(receiver.type)}.${lowered.name}` : lowered.name, lowered);
}

function lowerDeclaration(names: SyntaxNode[], values: SyntaxNode | undefined, lowerer: Lowerer, type?: string) {
  const lowered = lowerer.all(values);
  return block(names.map(({ text }, at) => declare(text, lowered[at] ?? NOTHING, dotted(type))));
}

export const GO: LoweringRules = {
  routingWords:
    /[Rr]oute|[Mm]ux\b|Group\b|gin\.(New|Default|Engine)|echo\.(New|Echo)|Handle(Func)?\(|\.(GET|POST|PUT|PATCH|DELETE|Any|Mount)\(|\.(Get|Post|Put|Patch|Delete)\("\//,
  entry(node, lowerer) {
    if (node.type === 'variadic_argument') return { value: asFirstChild(node, lowerer), isSpread: true };
    if (node.type !== 'keyed_element') return undefined;
    return { key: fieldText(node, 'key').replaceAll('"', ''), value: lowerer.field(node, 'value') };
  },
  nodes: {
    identifier: asName,
    'interpreted_string_literal raw_string_literal': asString,
    binary_expression: asJoin('+'),
    'parenthesized_expression unary_expression literal_element expression_list': asFirstChild,
    selector_expression: asMember('operand', 'field'),
    literal_value: asList,
    'block if_statement': asScope,
    return_statement: asReturn,
    assignment_statement: asAssignment,
    'function_declaration method_declaration func_literal': lowerFunction,
    composite_literal(node, lowerer) {
      const type = field(node, 'type');
      const entries = lowerer.entries(field(node, 'body'));
      return { kind: 'list', entries, type: /^(map)?\[/.test(type?.text ?? '') ? undefined : dotted(type?.text) };
    },
    call_expression(node, lowerer) {
      const args = field(node, 'arguments');
      return lowerer.call(lowerer.field(node, 'function'), args, args ?? node);
    },
    import_spec(node) {
      const from = fieldText(node, 'path').slice(1, -1);
      const name = field(node, 'name')?.text ?? /([^/]*?)(?:[/.]v\d+)?$/.exec(from)?.[1] ?? from;
      return name === '.'
        ? { kind: 'import all', from: { kind: 'import', from } }
        : declare(name, { kind: 'import', from });
    },
    short_var_declaration: (node, lowerer) =>
      lowerDeclaration(children(field(node, 'left')), field(node, 'right'), lowerer),
    'var_spec const_spec': (node, lowerer) =>
      lowerDeclaration(children(node, 'identifier'), field(node, 'value'), lowerer, fieldText(node, 'type')),
    for_statement(node, lowerer) {
      const [range] = children(node, 'range_clause');
      const body = lowerer.field(node, 'body');
      const names = children(field(range, 'left')).map(({ text }) => text);
      return names.length === 2 ? { kind: 'loop', names, over: lowerer.field(range, 'right'), body } : body;
    },
    type_spec(node) {
      const fields = typedNames(child(field(node, 'type'), 'field_declaration_list'));
      return declareClass(field(node, 'name') ?? node, {
        bases: fields.flatMap(({ name, type }) => (type && lastName(type) === name ? [type] : [])),
        annotations: [],
        body: fields.map(({ name, type }) => declare(name, NOTHING, type)),
        isAbstract: field(node, 'type')?.type === 'interface_type',
      });
    },
  },
};

/** Lowers PHP. A class goes by its last name, `A::class` is that name as text, and `require` is a call. */
import { child, children, field, fieldText, lineOf, type SyntaxNode } from '../../syntax-nodes.ts';
import {
  type CallExpression,
  declare,
  type Entry,
  type Expression,
  member,
  NOTHING,
  named,
  type Parameter,
  text,
} from '../expression.ts';
import {
  asAssignment,
  asFirstChild,
  asJoin,
  asList,
  asName,
  asNothing,
  asReturn,
  asString,
  declareClass,
  type Lowerer,
  type LoweringRule,
  type LoweringRules,
  unquoted,
} from './lowerer.ts';

const shortName = (name: string): string => name.slice(name.lastIndexOf('\\') + 1);
const DOC_ANNOTATION = /@(?:\w+\\)*(\w+)\(((?:"[^"]*"|[^")]){0,2000})\)/g;
const DOC_ARGUMENT = /(?:(\w+)\s*[=:]\s*)?("[^"]*"|\{(?:"[^"]*"|[^"}])*\})/g;

/** Annotations such as `@Route("/a", methods={"GET"})`, in the comment above a class or a method. */
function docAnnotations(comment: SyntaxNode | null): CallExpression[] {
  if (comment?.type !== 'comment' || !comment.text.startsWith('/**')) return [];
  const source = comment.text;
  return [...source.matchAll(DOC_ANNOTATION)].map(({ 1: name, 2: inside, index }) => {
    const args = [...inside.matchAll(DOC_ARGUMENT)].map(([, key, value]): Entry => {
      const entries = [...value.matchAll(/"([^"]*)"/g)].map(([, each]) => ({ value: text(each) }));
      return { key, value: value.startsWith('{') ? { kind: 'list', entries } : entries[0].value };
    });
    const line = lineOf(comment) + source.slice(0, index).split('\n').length - 1;
    return { kind: 'call', callee: named(name), args, line };
  });
}

function annotations(node: SyntaxNode, lowerer: Lowerer): CallExpression[] {
  const attributes = children(field(node, 'attributes'))
    .flatMap((group) => children(group))
    .map((each) => lowerer.call(asFirstChild(each, lowerer), field(each, 'parameters'), each));
  return [...docAnnotations(node.previousNamedSibling), ...attributes];
}

const parameters = (node: SyntaxNode): Parameter[] =>
  children(field(node, 'parameters')).map((each) => ({ name: fieldText(each, 'name') }));

function asMethodCall(receiver: string): LoweringRule {
  return (node, lowerer) => {
    const name = field(node, 'name') ?? node;
    return lowerer.call(member(lowerer.field(node, receiver), name.text), field(node, 'arguments'), name);
  };
}

export const PHP: LoweringRules = {
  routingWords: /Route::|\$router\b|withRouting|[Rr]outes\w*\(/,
  entry(node, lowerer) {
    const parts = children(node);
    if (node.type !== 'argument' && node.type !== 'array_element_initializer') return undefined;
    const key = parts.length > 1 ? unquoted(parts[0].text) : undefined;
    return { key, value: lowerer.lower(parts.at(-1)) };
  },
  nodes: {
    'name variable_name': asName,
    relative_scope: () => named('$this'),
    qualified_name: (node) => named(shortName(node.text)),
    'string encapsed_string': asString,
    binary_expression: asJoin('.'),
    parenthesized_expression: asFirstChild,
    array_creation_expression: asList,
    return_statement: asReturn,
    'assignment_expression augmented_assignment_expression': asAssignment,
    namespace_use_declaration: asNothing,
    member_call_expression: asMethodCall('object'),
    scoped_call_expression: asMethodCall('scope'),
    member_access_expression: (node, lowerer) => member(lowerer.field(node, 'object'), `$${fieldText(node, 'name')}`),
    class_constant_access_expression(node, lowerer) {
      const [owner, name] = children(node);
      return name?.text === 'class' ? text(shortName(owner.text)) : member(lowerer.lower(owner), name?.text ?? '');
    },
    function_call_expression: (node, lowerer) =>
      lowerer.call(lowerer.field(node, 'function'), field(node, 'arguments'), node),
    'require_expression require_once_expression include_expression include_once_expression': (node, lowerer) =>
      lowerer.call(named('require'), node, node),
    'const_element property_element': (node, lowerer) =>
      declare(children(node)[0].text, lowerer.lower(children(node)[1])),
    foreach_statement(node, lowerer) {
      const [over, item] = children(node);
      const names = (item?.type === 'pair' ? children(item) : [item]).map((each) => each?.text ?? '');
      return { kind: 'loop', names, over: lowerer.lower(over), body: lowerer.field(node, 'body') };
    },
    'anonymous_function arrow_function': (node, lowerer) => lowerer.function(node, { parameters: parameters(node) }),
    'method_declaration function_definition': (node, lowerer) =>
      lowerer.declaration(node, { parameters: parameters(node), annotations: annotations(node, lowerer) }),
    class_declaration(node, lowerer): Expression {
      const name = field(node, 'name');
      if (!name) return NOTHING;
      return declareClass(name, {
        bases: lowerer.all(child(node, 'base_clause')),
        annotations: annotations(node, lowerer),
        body: lowerer.members(field(node, 'body')),
        isAbstract: children(node, 'abstract_modifier').length > 0,
      });
    },
  },
};

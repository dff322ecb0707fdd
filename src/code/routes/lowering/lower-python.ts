/** Lowers Python. */
import { child, children, field, fieldText, hasToken, lineOf, type SyntaxNode } from '../../syntax-nodes.ts';
import { block, declare, type Expression, member, NOTHING, named, type Parameter } from '../expression.ts';
import {
  asAssignment,
  asFirstChild,
  asJoin,
  asList,
  asMember,
  asName,
  asReturn,
  asString,
  asText,
  declareClass,
  dotted,
  type Lowerer,
  type LoweringRules,
  unquoted,
} from './lowerer.ts';

function parameters(node: SyntaxNode, lowerer: Lowerer): Parameter[] {
  return children(field(node, 'parameters'))
    .map((each) => ({
      name: /^\w*/.exec(each.text)?.[0] ?? '',
      type: dotted(fieldText(each, 'type')),
      fallback: field(each, 'value')?.type === 'string' ? lowerer.field(each, 'value') : undefined,
    }))
    .filter(({ name }) => name !== 'self' && name !== 'cls');
}

function lowerImport(node: SyntaxNode): Expression {
  const module = field(node, 'module_name');
  const from: Expression = { kind: 'import', from: module?.text ?? '' };
  if (child(node, 'wildcard_import')) return { kind: 'import all', from };
  return block(
    node.childrenForFieldName('name').map((each) => {
      const [name, alias] = [(field(each, 'name') ?? each).text, field(each, 'alias')?.text];
      if (module) return declare(alias ?? name, member(from, name));
      // `import a.b` binds `a`.
      const [top] = name.split('.');
      return declare(alias ?? top, { kind: 'import', from: alias ? name : top });
    }),
  );
}

export const PYTHON: LoweringRules = {
  routingWords:
    /[Rr]outer\b|route\(|[Bb]lueprint|add_(url_rule|resource)|FastAPI|Flask|urlpatterns|\b(app|api|bp)\b[.,:)]/,
  entry(node, lowerer) {
    if (node.type.endsWith('_splat')) return { value: asFirstChild(node, lowerer), isSpread: true };
    if (node.type !== 'keyword_argument' && node.type !== 'pair') return undefined;
    return { key: unquoted(children(node)[0].text), value: lowerer.field(node, 'value') };
  },
  nodes: {
    identifier: asName,
    string: asString,
    'true false': asText,
    concatenated_string: (node, lowerer) => ({ kind: 'join', parts: lowerer.all(node) }),
    binary_operator(node, lowerer) {
      if (!hasToken(node, '%')) return asJoin('+')(node, lowerer);
      const right = lowerer.field(node, 'right');
      const args = right.kind === 'list' ? right.entries : [{ value: right }];
      return { kind: 'call', callee: member(lowerer.field(node, 'left'), 'format'), args, line: lineOf(node) };
    },
    'parenthesized_expression await interpolation': asFirstChild,
    attribute: asMember('object', 'attribute'),
    'list tuple set dictionary': asList,
    subscript: (node, lowerer) => lowerer.call(member(lowerer.field(node, 'value'), '[]'), undefined, node),
    return_statement: asReturn,
    'assignment augmented_assignment': asAssignment,
    'import_statement import_from_statement': lowerImport,
    call(node, lowerer) {
      const args = field(node, 'arguments');
      return lowerer.call(lowerer.field(node, 'function'), args, args ?? node);
    },
    for_statement(node, lowerer) {
      const left = field(node, 'left');
      const item = named('[]');
      const bindings =
        left?.type === 'identifier'
          ? [declare(left.text, item)]
          : children(left).map(({ text }, at) => declare(text, member(item, String(at))));
      const body = block([...bindings, lowerer.field(node, 'body')]);
      return { kind: 'loop', names: ['[]'], over: lowerer.field(node, 'right'), body };
    },
    function_definition: (node, lowerer) => lowerer.declaration(node, { parameters: parameters(node, lowerer) }),
    class_definition(node, lowerer) {
      const bases = children(field(node, 'superclasses'), 'identifier', 'attribute', 'subscript');
      return declareClass(field(node, 'name') ?? node, {
        bases: bases.map((base) => dotted(base.text) ?? NOTHING),
        annotations: [],
        body: lowerer.members(field(node, 'body')),
      });
    },
    decorated_definition(node, lowerer) {
      const declared = lowerer.field(node, 'definition');
      if (declared.kind === 'assign' && (declared.value.kind === 'function' || declared.value.kind === 'class')) {
        declared.value.annotations = children(node, 'decorator').map((each) => lowerer.decorator(each));
      }
      return declared;
    },
  },
};

/** Lowers Ruby. A symbol is text, and a block is the argument with the key `&`. */
import { children, field, fieldText } from '../../syntax-nodes.ts';
import { type Expression, member, named, text } from '../expression.ts';
import {
  asAssignment,
  asFirstChild,
  asJoin,
  asList,
  asName,
  asString,
  asText,
  type LoweringRule,
  type LoweringRules,
} from './lowerer.ts';

const asFunction: LoweringRule = (node, lowerer) =>
  lowerer.function(node, { parameters: children(field(node, 'parameters')).map(({ text }) => ({ name: text })) });

export const RUBY: LoweringRules = {
  routingWords: /\b(get|post|put|patch|delete|match|root|resources?|namespace|scope|draw|concerns?)\b/,
  entry(node, lowerer) {
    if (node.type !== 'pair') return undefined;
    const [key, value] = [field(node, 'key'), lowerer.field(node, 'value')];
    if (key?.type.endsWith('symbol')) return { key: key.text.replace(':', ''), value };
    return [{ value: lowerer.lower(key) }, { key: '=>', value }];
  },
  nodes: {
    'identifier constant': asName,
    'string bare_string bare_symbol delimited_symbol': asString,
    simple_symbol: (node) => text(node.text.slice(1)),
    'true false': asText,
    nil: () => text(''),
    binary: asJoin('+'),
    'interpolation parenthesized_statements': asFirstChild,
    'array string_array symbol_array hash': asList,
    scope_resolution: (node, lowerer) => member(lowerer.field(node, 'scope'), fieldText(node, 'name')),
    assignment: asAssignment,
    'do_block block': asFunction,
    method: (node, lowerer): Expression => ({
      kind: 'assign',
      target: named(fieldText(node, 'name')),
      value: asFunction(node, lowerer),
      declares: true,
    }),
    call(node, lowerer) {
      const name = fieldText(node, 'method');
      const callee = field(node, 'receiver') ? member(lowerer.field(node, 'receiver'), name) : named(name);
      const call = lowerer.call(callee, field(node, 'arguments'), node);
      if (field(node, 'block')) call.args.push({ key: '&', value: lowerer.field(node, 'block') });
      return call;
    },
  },
};

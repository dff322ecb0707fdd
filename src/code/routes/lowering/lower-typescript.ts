/** Lowers TypeScript and JavaScript. An export is a name of the module, and the default one is named `default`. */
import { child, children, field, fieldText, hasToken, lineOf, type SyntaxNode } from '../../syntax-nodes.ts';
import {
  block,
  type CallExpression,
  declare,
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
  asMember,
  asName,
  asNothing,
  asReturn,
  asScope,
  asString,
  asText,
  dotted,
  type Lowerer,
  type LoweringRules,
  unquoted,
} from './lowerer.ts';

const importFrom = (source: string): Expression => ({ kind: 'import', from: unquoted(source) });

function parameters(node: SyntaxNode, lowerer: Lowerer): Parameter[] {
  const single = field(node, 'parameter');
  if (single) return [{ name: single.text }];
  return children(field(node, 'parameters')).map((each) => ({
    name: fieldText(each, 'pattern'),
    type: dotted(fieldText(each, 'type')),
    fallback: field(each, 'value') && lowerer.field(each, 'value'),
  }));
}

/** Binds a name, or the names of an object pattern. */
function bind(pattern: SyntaxNode | undefined, value: Expression, type?: Expression): Expression {
  if (pattern?.type !== 'object_pattern') return declare(pattern?.text ?? '', value, type);
  const bindings = children(pattern).map((each) =>
    declare((field(each, 'value') ?? each).text, member(named('{}'), (field(each, 'key') ?? each).text)),
  );
  return block([declare('{}', value), ...bindings]);
}

function specifiers(list: SyntaxNode | undefined, from?: Expression): Expression[] {
  return children(list).map((each) => {
    const name = fieldText(each, 'name');
    return declare(field(each, 'alias')?.text ?? name, from ? member(from, name) : named(name));
  });
}

function lowerImport(node: SyntaxNode): Expression {
  const [required] = children(node, 'import_require_clause');
  if (required) return declare(children(required)[0].text, importFrom(fieldText(required, 'source')));
  const from = importFrom(fieldText(node, 'source'));
  return block(
    children(child(node, 'import_clause')).flatMap((part) => {
      if (part.type === 'named_imports') return specifiers(part, from);
      if (part.type === 'identifier') return declare(part.text, member(from, 'default'));
      return declare(child(part)?.text ?? '', from);
    }),
  );
}

function lowerExport(node: SyntaxNode, lowerer: Lowerer): Expression {
  const from = field(node, 'source') && importFrom(fieldText(node, 'source'));
  const [clause] = children(node, 'export_clause');
  const [namespace] = children(child(node, 'namespace_export'));
  if (clause) return block(specifiers(clause, from));
  if (from) return namespace ? declare(namespace.text, from) : { kind: 'import all', from };
  if (!field(node, 'declaration')) return declare('default', lowerer.lower(children(node).at(-1)));
  const declared = lowerer.field(node, 'declaration');
  if (declared.kind !== 'assign') return declared;
  if (declared.value.kind === 'class') declared.value.annotations.push(...decorators(node, lowerer));
  return hasToken(node, 'default') ? block([declared, declare('default', declared.target)]) : declared;
}

const decorators = (node: SyntaxNode, lowerer: Lowerer): CallExpression[] =>
  children(node, 'decorator').map((each) => lowerer.decorator(each));

function lowerClass(node: SyntaxNode, lowerer: Lowerer): Expression {
  const name = fieldText(node, 'name');
  const body: Expression[] = [];
  // The decorators of a method stand beside it in the tree.
  let annotations: CallExpression[] = [];
  for (const part of children(field(node, 'body'))) {
    if (part.type === 'decorator') annotations.push(lowerer.decorator(part));
    else if (part.type === 'method_definition') {
      body.push(lowerer.declaration(part, { parameters: parameters(part, lowerer), annotations }));
      annotations = [];
    } else body.push(declare(fieldText(part, 'name'), lowerer.field(part, 'value'), dotted(fieldText(part, 'type'))));
  }
  const [base] = children(child(node, 'class_heritage'), 'extends_clause');
  const lowered: Expression = {
    kind: 'class',
    name,
    line: lineOf(field(node, 'name') ?? node),
    bases: base ? [lowerer.field(base, 'value')] : [],
    annotations: decorators(node, lowerer),
    body,
    isAbstract: node.type.startsWith('abstract'),
  };
  return node.type === 'class' ? lowered : declare(name, lowered);
}

export const TYPESCRIPT: LoweringRules = {
  routingWords: /[Rr]oute|express|[Ff]astify|\b(app|server)\b|\.(get|post|put|patch|delete|all|use|register)\s*[(<]/,
  entry(node, lowerer) {
    switch (node.type) {
      case 'pair':
        return { key: unquoted(fieldText(node, 'key')), value: lowerer.field(node, 'value') };
      case 'shorthand_property_identifier':
        return { key: node.text, value: named(node.text) };
      case 'method_definition':
        return {
          key: fieldText(node, 'name'),
          value: lowerer.function(node, { parameters: parameters(node, lowerer) }),
        };
      case 'spread_element':
        return { value: asFirstChild(node, lowerer), isSpread: true };
      default:
        return undefined;
    }
  },
  nodes: {
    'identifier this super': asName,
    'string template_string': asString,
    number: asText,
    binary_expression: asJoin('+'),
    'parenthesized_expression await_expression as_expression satisfies_expression non_null_expression template_substitution':
      asFirstChild,
    member_expression: asMember('object', 'property'),
    'array object': asList,
    statement_block: asScope,
    return_statement: asReturn,
    'assignment_expression augmented_assignment_expression': asAssignment,
    'interface_declaration type_alias_declaration jsx_element jsx_self_closing_element': asNothing,
    import_statement: lowerImport,
    export_statement: lowerExport,
    'class class_declaration abstract_class_declaration': lowerClass,
    variable_declarator: (node, lowerer) =>
      bind(field(node, 'name'), lowerer.field(node, 'value'), dotted(fieldText(node, 'type'))),
    'arrow_function function_expression': (node, lowerer) =>
      lowerer.function(node, { parameters: parameters(node, lowerer) }),
    function_declaration: (node, lowerer) => lowerer.declaration(node, { parameters: parameters(node, lowerer) }),
    new_expression: (node, lowerer) => lowerer.call(lowerer.field(node, 'constructor'), field(node, 'arguments'), node),
    call_expression(node, lowerer) {
      const [callee, args] = [field(node, 'function'), field(node, 'arguments')];
      const isImport = callee?.type === 'import' || (callee?.type === 'identifier' && callee.text === 'require');
      if (!isImport) return lowerer.call(lowerer.lower(callee), args, args ?? node);
      const source = lowerer.lower(child(args));
      return source.kind === 'text' ? importFrom(source.text) : NOTHING;
    },
    for_in_statement(node, lowerer) {
      const body = block([bind(field(node, 'left'), named('[]')), lowerer.field(node, 'body')]);
      return { kind: 'loop', names: ['[]'], over: lowerer.field(node, 'right'), body };
    },
    enum_declaration(node, lowerer) {
      const entries = children(field(node, 'body'), 'enum_assignment').map((each) => ({
        key: fieldText(each, 'name'),
        value: lowerer.field(each, 'value'),
      }));
      return declare(fieldText(node, 'name'), { kind: 'list', entries });
    },
    regex: (node) => text(fieldText(node, 'pattern').replace(/^\^?/, '^')),
  },
};

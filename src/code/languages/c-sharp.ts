/** C#: `using` opens whole namespaces, and a type may be in any file, or in several. */
import { folderOf } from '../../text/paths.ts';
import type { FactBuilder, Rule } from '../facts/fact-builder.ts';
import { builtin, type Expression, either, instance, NULL, UNKNOWN } from '../facts/facts.ts';
import { child, children, field, hasModifier, hasToken, type SyntaxNode } from '../syntax-nodes.ts';
import {
  type LanguageRules,
  type Rules,
  readAs,
  readBlock,
  readConditional,
  readIndexed,
  readInner,
} from './language.ts';

/** Stands for the namespaces that a project's `global using` lines open. No real namespace can have this name. */
const GLOBAL_USINGS = '<global>';

/** Undefined for `var`. */
function writtenType(node: SyntaxNode | undefined, b: FactBuilder): Expression | undefined {
  const type = field(node, 'type') ?? field(node, 'returns');
  return type?.type === 'implicit_type' ? undefined : b.readType(type);
}

/** `name` or `name<T>`, as a member of `object` if there is one. */
function readName(node: SyntaxNode | undefined, b: FactBuilder, object?: Expression): Expression {
  const name = node?.type === 'generic_name' ? child(node) : node;
  const base = object ? b.member(object, name) : b.name(name);
  return name === node
    ? base
    : { kind: 'generic', base, args: b.readTypes(children(child(node, 'type_argument_list'))) };
}

function readTypeParameters(node: SyntaxNode, b: FactBuilder): void {
  const clauses = children(node, 'type_parameter_constraints_clause');
  for (const each of children(child(node, 'type_parameter_list'))) {
    const name = field(each, 'name');
    const bounds = children(clauses.find((clause) => child(clause)?.text === name?.text)).flatMap(
      (bound) => field(bound, 'type') ?? [],
    );
    b.typeParameter(name, bounds.length === 1 ? bounds[0] : undefined);
  }
}

/** The inside of `a.b` sees what is in `a` too. */
function enterNamespace(node: SyntaxNode, b: FactBuilder): void {
  b.label(field(node, 'name'));
  for (const step of field(node, 'name')?.text.split('.') ?? []) {
    b.enterNamespace(b.text([b.scope.namespace || [], step].flat().join('.')));
  }
}

const readTypeDeclaration: Rule = (node, b) => {
  b.readEach(children(node, 'attribute_list'));
  const isInterface = node.type === 'interface_declaration';
  b.type({
    name: field(node, 'name'),
    form: hasModifier(node, 'partial') ? 'partial' : isInterface ? 'interface' : 'class',
    header() {
      readTypeParameters(node, b);
      const bases = children(child(node, 'base_list')).filter(({ type }) => type !== 'argument_list');
      return b.readTypes(
        bases.map((base) => (base.type === 'primary_constructor_base_type' ? (child(base) ?? base) : base)),
      );
    },
    body() {
      for (const each of children(child(node, 'parameter_list'))) b.variable(field(each, 'name'), writtenType(each, b));
      b.read(field(node, 'body'));
    },
  });
};

const readFunction: Rule = (node, b) => {
  const isConstructor = node.type === 'constructor_declaration';
  const list = field(node, 'parameters') ?? child(node, 'parameter_list');
  b.readEach(children(node, 'attribute_list', 'explicit_interface_specifier'));
  if (isConstructor) b.name(field(node, 'name'), 'type');
  return b.function({
    name: isConstructor || node.type === 'accessor_declaration' ? undefined : field(node, 'name'),
    body: field(node, 'body') ?? child(node, 'block'),
    header(declaration) {
      readTypeParameters(node, b);
      if (list?.type === 'implicit_parameter') b.parameter(list);
      for (const each of children(list, 'parameter')) {
        const type = writtenType(each, b);
        if (hasModifier(each, 'this')) declaration.receiver = type;
        b.parameter(field(each, 'name'), type, hasToken(each, '=') || hasModifier(each, 'this') ? 'optional' : 'one');
      }
      // The grammar puts a `params` parameter's parts in the list itself.
      if (field(list, 'name')) b.parameter(field(list, 'name'), writtenType(list, b), 'rest');
      b.read(child(node, 'constructor_initializer'));
      return writtenType(node, b) ?? UNKNOWN;
    },
  });
};

/** `created` is the type that a bare `new()` takes from the variable. */
function readCreation(node: SyntaxNode, b: FactBuilder, created: Expression = UNKNOWN): Expression {
  const object = instance(writtenType(node, b) ?? created);
  b.read(child(node, 'argument_list'));
  for (const each of children(child(node, 'initializer_expression'))) {
    const left = each.type === 'assignment_expression' ? field(each, 'left') : undefined;
    if (left?.type === 'identifier') b.member(object, left);
    b.read(left ? field(each, 'right') : each);
  }
  return object;
}

const rules: Rules = {
  compilation_unit(node, b) {
    const usings = children(node, 'using_directive');
    const shared = { ...b.newScope('module'), namespace: GLOBAL_USINGS };
    b.file.exports.push(shared);
    for (const each of usings) b.within(hasToken(each, 'global') ? shared : b.scope, () => b.read(each));
    for (const opened of [...(shared.opens ?? []), b.module(GLOBAL_USINGS)]) b.open(opened);
    b.enterNamespace('');
    b.readEach(children(node).filter(({ type }) => type !== 'using_directive'));
  },
  using_directive(node, b) {
    const [alias, target] = [field(node, 'name'), children(node).at(-1)];
    const named = target?.text.includes('<')
      ? b.read(target)
      : b.qualified(target?.descendantsOfType('identifier') ?? []);
    // What a namespace opens for itself is not for other files, so it goes in the file's own scope.
    let { scope } = b;
    while (scope.parent && scope.namespace !== GLOBAL_USINGS) scope = scope.parent;
    if (alias) b.alias(alias, named, scope);
    else b.open(named, scope);
  },
  file_scoped_namespace_declaration: enterNamespace,
  namespace_declaration: (node, b) =>
    b.within(b.scope, () => {
      enterNamespace(node, b);
      b.read(field(node, 'body'));
    }),
  'class_declaration interface_declaration struct_declaration record_declaration enum_declaration': readTypeDeclaration,
  'method_declaration constructor_declaration local_function_statement lambda_expression anonymous_method_expression accessor_declaration operator_declaration conversion_operator_declaration':
    readFunction,
  'property_declaration event_declaration': (node, b) => {
    b.variable(field(node, 'name'), writtenType(node, b));
    b.inBlock(() => b.readEach([...children(node, 'attribute_list'), field(node, 'accessors'), field(node, 'value')]));
  },
  enum_member_declaration: (node, b) => void b.variable(field(node, 'name'), b.self()),
  variable_declaration(node, b) {
    const type = writtenType(node, b);
    for (const each of children(node, 'variable_declarator')) {
      const [name, written] = children(each);
      const value =
        written?.type === 'implicit_object_creation_expression' ? readCreation(written, b, type) : b.read(written);
      if (name?.type === 'identifier') b.variable(name, type, value, name);
      else
        children(name).forEach(
          (part, index) => void b.variable(part, undefined, { kind: 'part', of: value, index }, each),
        );
    }
  },
  'declaration_expression declaration_pattern catch_declaration': (node, b) =>
    void b.variable(field(node, 'name'), writtenType(node, b), undefined, node),
  'from_clause let_clause join_clause': (node, b) => {
    const [name, source, ...others] = children(node);
    const of = b.read(source);
    b.variable(name, undefined, node.type === 'let_clause' ? of : { kind: 'iterated', of }, source);
    b.readEach(others);
  },
  foreach_statement: (node, b) =>
    b.inBlock(() => {
      const [left, right] = [field(node, 'left'), field(node, 'right')];
      const item: Expression = { kind: 'iterated', of: b.read(right) };
      if (left?.type === 'identifier') b.variable(left, writtenType(node, b), item, right);
      else for (const name of left?.descendantsOfType('identifier') ?? []) b.variable(name);
      b.read(field(node, 'body'));
    }),
  'block for_statement using_statement catch_clause switch_section switch_expression_arm query_expression': readBlock,
  'argument attribute_argument': (node, b) => {
    b.label(field(node, 'name'));
    return b.read(children(node).at(-1));
  },
  // These name the members of a type that is not written beside them.
  'subpattern with_initializer': (node, b) => void b.readEach(children(node).slice(1)),
  anonymous_object_creation_expression: (node, b) =>
    void b.readEach(children(node).filter((each) => each.nextSibling?.type !== '=')),

  'identifier generic_name': (node, b) => readName(node, b),
  qualified_name: (node, b) => readName(field(node, 'name'), b, b.readType(field(node, 'qualifier'))),
  member_access_expression: (node, b) => readName(field(node, 'name'), b, b.read(field(node, 'expression'))),
  conditional_access_expression(node, b) {
    const [object, binding] = [b.read(field(node, 'condition')), children(node).at(-1)];
    return binding?.type === 'member_binding_expression'
      ? readName(field(binding, 'name'), b, object)
      : b.read(binding);
  },
  this: (_, b) => b.self(),
  base: (_, b) => b.super(),
  invocation_expression: (node, b) =>
    b.call(b.read(field(node, 'function')), b.readEach(children(field(node, 'arguments')))),
  'object_creation_expression implicit_object_creation_expression': (node, b) => readCreation(node, b),
  cast_expression(node, b) {
    b.read(field(node, 'value'));
    return instance(writtenType(node, b) ?? UNKNOWN);
  },
  as_expression(node, b) {
    b.read(field(node, 'left'));
    return instance(b.readType(field(node, 'right')) ?? UNKNOWN);
  },
  typeof_expression: (node, b) => builtin('Class', writtenType(node, b) ?? UNKNOWN),
  element_access_expression: readIndexed,
  await_expression: (node, b) => ({ kind: 'awaited', of: b.read(child(node)) }),
  conditional_expression: readConditional,
  binary_expression(node, b) {
    const operands = b.readEach(children(node));
    return hasToken(node, '??') ? either(operands) : UNKNOWN;
  },
  'parenthesized_expression postfix_unary_expression': readInner,
  nullable_type: (node, b) => writtenType(node, b),
  array_type: (node, b) => builtin('Array', writtenType(node, b) ?? UNKNOWN),
  tuple_type: (node, b) => builtin('tuple', ...children(node).map((each) => writtenType(each, b) ?? UNKNOWN)),
  predefined_type: (node, b) => builtin(b.text(node)),
  'string_literal integer_literal': () => builtin('string'),
  'null_literal throw_expression': readAs(NULL),
};

export const cSharp: LanguageRules = {
  family: 'c-sharp',
  rules,
  async findFiles(finder, from, module, name) {
    if (module !== GLOBAL_USINGS) return finder.declaring(from, name, ['.cs'], '.cs');
    const files = ['GlobalUsings.cs', 'Usings.cs', 'Imports.cs', '_Imports.cs'].flatMap((each) => finder.named(each));
    return files.filter(
      ({ tree, path }) => tree === from.tree && from.path.startsWith(folderOf(path).replace(/\/?Properties$/, '')),
    );
  },
  modules: 'namespace',
  isStatic: true,
  hasImplicitThis: true,
  hasExtensions: true,
  capitalizesMembers: true,
};

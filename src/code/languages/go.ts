/** Go: a folder is a package, go.mod names the folders, and methods are declared beside their types. */
import { folderOf } from '../../text/paths.ts';
import type { FactBuilder, Rule } from '../facts/fact-builder.ts';
import { builtin, type CodeFile, type Expression, type FileFacts, instance, NULL, UNKNOWN } from '../facts/facts.ts';
import { type FileFinder, joinPath, nearest } from '../file-finder.ts';
import { child, children, field, hasToken, lineOf, type SyntaxNode } from '../syntax-nodes.ts';
import { type LanguageRules, type Rules, readBlock, readIndexed, readInner } from './language.ts';

/** The package that an import path leads to. The empty path is the file's own. */
function findPackage(finder: FileFinder, from: FileFacts, path: string): CodeFile[] | undefined {
  if (path === '') return finder.inFolder(from.tree, folderOf(from.path));
  const modules = finder.once('go modules', () =>
    finder.named('go.mod').map((file) => {
      const name = /^module\s+"?([^\s"]+)/m.exec(finder.index.text(file.id))?.[1] ?? '?';
      // The standard library's packages are imported without the name of its module.
      return { ...file, prefix: name === 'std' ? '' : `${name}/` };
    }),
  );
  const packages = modules
    .filter(({ prefix }) => `${path}/`.startsWith(prefix))
    .map((module) => ({
      ...module,
      files: finder.inFolder(module.tree, joinPath(folderOf(module.path), path.slice(module.prefix.length))),
    }))
    .filter(({ files }) => files.some((file) => file.path.endsWith('.go')));
  if (packages.length > 0) return nearest(from, packages)[0].files;
  // Without a go.mod, nothing tells a library's path from the project's own.
  return modules.some(({ tree }) => tree === from.tree) || !path.includes('.') ? undefined : [];
}

async function findFiles(
  finder: FileFinder,
  from: FileFacts,
  path: string,
  name: string,
): Promise<CodeFile[] | undefined> {
  const seesTests = path === '' && from.path.endsWith('_test.go');
  const files = finder
    .once(`go package ${from.tree}/${folderOf(from.path)} ${path}`, () => findPackage(finder, from, path))
    ?.filter((file) => file.path.endsWith('.go') && (seesTests || !file.path.endsWith('_test.go')));
  const outlined = files?.filter((file) => name.split('.').every((word) => finder.outlineHas(file, word)));
  if (!files || outlined?.length || !/^\w+$/.test(name) || PREDECLARED.test(name)) return outlined;
  // An outline leaves out some variables and constants.
  const declares = new RegExp(`^(?:\\t|var |const |type )(?:\\w+, )*${name}(?:,| +[^ :]|$)`, 'm');
  return files.filter(({ id }) => finder.once(`go declares ${id} ${name}`, () => declares.test(finder.index.text(id))));
}

const PREDECLARED = /^(any|bool|byte|error|rune|string|u?int\d*|uintptr|float\d+|len|cap|copy|min|max|close|delete)$/;

/** A package is named after the end of its path, without a version or the word `go`. */
function packageName(path: string): string {
  return path
    .replace(/[/.]v\d+$/, '')
    .replace(/^.*\/(go-)?|[-.]go$/g, '')
    .replaceAll('-', '');
}

/** One type for each parameter or result. */
function listTypes(list: SyntaxNode | undefined): SyntaxNode[] {
  if (list?.type !== 'parameter_list') return list ? [list] : [];
  return children(list).flatMap((each) =>
    Array(Math.max(1, each.childrenForFieldName('name').length)).fill(field(each, 'type') ?? each),
  );
}

function readTypeParameters(node: SyntaxNode, b: FactBuilder): void {
  for (const each of children(field(node, 'type_parameters'))) {
    for (const name of each.childrenForFieldName('name')) b.typeParameter(name, field(each, 'type'));
  }
}

/** Declares the names of a list of parameters or results, and returns a type for each. */
function readParameters(list: SyntaxNode | undefined, b: FactBuilder, areResults = false): Expression[] {
  return children(list).flatMap((each) => {
    const isRest = each.type === 'variadic_parameter_declaration';
    const written = b.readType(field(each, 'type')) ?? UNKNOWN;
    const type = isRest ? builtin('Array', written) : written;
    const names = each.childrenForFieldName('name');
    return (names.length > 0 ? names : [undefined]).map((name) => {
      const declared = areResults ? b.variable(name, type) : b.parameter(name, type, isRest ? 'rest' : 'one');
      // In `func(message message.Message)`, the type is still the package's.
      declared.from = list?.endIndex;
      return type;
    });
  });
}

const readFunction: Rule = (node, b) => {
  const [name, receiver, result] = [field(node, 'name'), child(field(node, 'receiver')), field(node, 'result')];
  const receiverName = /\w+/.exec(field(receiver, 'type')?.text ?? '')?.[0];
  return b.function(
    {
      name,
      body: field(node, 'body'),
      header(declaration) {
        readTypeParameters(node, b);
        if (receiver) {
          for (const each of receiver.descendantsOfType('type_elem')) b.typeParameter(child(each));
          declaration.receiver = b.readType(field(receiver, 'type'));
          b.variable(field(receiver, 'name'), declaration.receiver, undefined, receiver);
        }
        if (receiver || node.type === 'method_elem') declaration.signature = b.text(signatureOf(node));
        readParameters(field(node, 'parameters'), b);
        if (result?.type !== 'parameter_list') return b.readType(result) ?? UNKNOWN;
        const results = readParameters(result, b, true);
        return results.length === 1 ? results[0] : builtin('tuple', ...results);
      },
    },
    receiverName && `${receiverName}.${name?.text}`,
  );
};

/** A method's types without their packages. A lone capital is taken for a type parameter, which fits any type. */
function signatureOf(method: SyntaxNode): string {
  const nameOf = ({ text }: SyntaxNode): string => {
    const name = text
      .replace(/^func\b.*/s, 'func')
      .replace(/interface\s*\{\}/g, 'any')
      .replace(/\w+\.|\s/g, '');
    return /\b[A-Z]\b/.test(name) ? '?' : name;
  };
  const [parameters, results] = ['parameters', 'result'].map((part) => listTypes(field(method, part)).map(nameOf));
  return [...parameters, '->', ...results].join(' ');
}

/** Reads a struct's fields or an interface's methods, and returns what it embeds. */
function readMembers(node: SyntaxNode, b: FactBuilder): Expression[] {
  return children(child(node, 'field_declaration_list') ?? node).flatMap((member) => {
    if (member.type === 'type_elem') return b.readTypes(children(member));
    if (member.type !== 'field_declaration') {
      b.read(member);
      return [];
    }
    const [names, type] = [member.childrenForFieldName('name'), b.readType(field(member, 'type')) ?? UNKNOWN];
    for (const name of names) b.variable(name, type);
    if (names.length > 0) return [];
    b.declare('variable', b.text(/(\w+)(\[.*)?$/.exec(field(member, 'type')?.text ?? '')?.[1] ?? ''), {
      type,
      line: lineOf(member),
    });
    return [type];
  });
}

function readNamedType(
  name: SyntaxNode | undefined,
  type: SyntaxNode | undefined,
  b: FactBuilder,
  spec?: SyntaxNode,
): Expression {
  return b.type({
    name,
    form: type?.type === 'interface_type' ? 'interface' : 'class',
    header: () => spec && readTypeParameters(spec, b),
    body(declaration) {
      const hasMembers = type?.type === 'struct_type' || type?.type === 'interface_type';
      declaration.supertypes = hasMembers ? readMembers(type, b) : [b.readType(type) ?? UNKNOWN];
      for (const embedded of hasMembers ? declaration.supertypes : []) b.occurrences.markSupertype(embedded);
    },
  });
}

/** `a, b := x, y` or `a, b := f()`. */
function declareAll(
  names: SyntaxNode[],
  values: SyntaxNode[],
  node: SyntaxNode,
  b: FactBuilder,
  type?: Expression,
): void {
  const read = b.readEach(values);
  names.forEach((name, index) => {
    const isCall = values[0]?.type === 'call_expression';
    const part: Expression = isCall ? { kind: 'part', of: read[0], index } : index === 0 ? read[0] : builtin('bool');
    // `:=` assigns to a variable that its scope already has.
    if (b.scope.kind !== 'module' && b.scope.names.has(name.text)) b.name(name);
    else b.variable(name, type, names.length === read.length ? read[index] : part, node);
  });
}

/** The keys of a struct's literal are its fields. An inner literal may leave its type out. */
function readLiteral(body: SyntaxNode | undefined, type: Expression, b: FactBuilder, depth = 0): void {
  if (!body || !b.occurrences.within(body) || depth > 20) return;
  for (const element of children(body)) {
    const isKeyed = element.type === 'keyed_element';
    const [key, value] = isKeyed ? children(element).map((each) => child(each)) : [undefined, child(element)];
    if (key?.type === 'identifier' && type.kind !== 'builtin') b.member(instance(type), key);
    else b.read(key);
    if (value?.type === 'literal_value') readLiteral(value, { kind: 'indexed', of: instance(type) }, b, depth + 1);
    else b.read(value);
  }
}

const rules: Rules = {
  source_file(node, b) {
    for (const each of children(node, 'import_declaration')) b.read(each);
    b.enterNamespace('');
    b.readEach(children(node).filter(({ type }) => type !== 'import_declaration'));
  },
  package_clause: (node, b) => b.label(node),
  import_spec(node, b) {
    const path = field(node, 'path')?.text.slice(1, -1) ?? '';
    const name = field(node, 'name')?.text ?? packageName(path);
    b.label(node);
    if (name === '.') b.open(b.module(path));
    else b.alias(b.text(name), b.module(path));
  },
  type_spec: (node, b) => readNamedType(field(node, 'name'), field(node, 'type'), b, node),
  type_alias: (node, b) => b.typeAlias(field(node, 'name'), () => b.readType(field(node, 'type'))),
  struct_type: (node, b) => readNamedType(undefined, node, b),
  interface_type: (node, b) => (node.namedChildCount > 0 ? readNamedType(undefined, node, b) : UNKNOWN),
  'function_declaration method_declaration method_elem func_literal function_type': readFunction,
  'var_spec const_spec': (node, b) => {
    const names = node.childrenForFieldName('name').filter(({ isNamed }) => isNamed);
    declareAll(names, children(field(node, 'value')), node, b, b.readType(field(node, 'type')));
  },
  short_var_declaration: (node, b) =>
    declareAll(children(field(node, 'left')), children(field(node, 'right')), node, b),
  receive_statement(node, b) {
    if (hasToken(node, ':=')) declareAll(children(field(node, 'left')), children(node).slice(-1), node, b);
    else b.readEach(children(node));
  },
  range_clause(node, b) {
    const of = b.read(field(node, 'right'));
    const names = children(field(node, 'left'));
    if (!hasToken(node, ':=')) return void b.readEach(names);
    names.forEach((name, at) => void b.variable(name, undefined, at === 1 ? { kind: 'indexed', of } : UNKNOWN, node));
  },
  type_switch_statement: (node, b) =>
    b.inBlock(() => {
      b.read(field(node, 'initializer'));
      const value = b.read(field(node, 'value'));
      for (const each of children(node, 'type_case', 'default_case')) {
        b.inBlock(() => {
          const types = b.readTypes(each.childrenForFieldName('type').filter(({ isNamed }) => isNamed));
          b.variable(
            child(field(node, 'alias')),
            types.length === 1 ? types[0] : undefined,
            value,
            each.children.find(({ type }) => type === ':'),
          );
          b.read(child(each, 'statement_list'));
        });
      }
    }),
  'block if_statement for_statement expression_switch_statement expression_case default_case communication_case':
    readBlock,

  identifier: (node, b) => b.name(node),
  type_identifier: (node, b) => b.name(node, 'type'),
  label_name: (node, b) => b.label(node),
  selector_expression: (node, b) => b.member(b.read(field(node, 'operand')), field(node, 'field')),
  qualified_type: (node, b) => b.member(b.name(field(node, 'package'), 'type'), field(node, 'name'), 'type'),
  call_expression(node, b) {
    const [callee, given] = [field(node, 'function'), children(field(node, 'arguments'))];
    const args = b.readEach(given);
    if (/^(new|make|append)$/.test(callee?.type === 'identifier' ? callee.text : ''))
      return instance(args[0] ?? UNKNOWN);
    const call = b.call(b.read(callee), args, b.readTypes(children(field(node, 'type_arguments'))));
    // `f(g())` passes all of g's results.
    if (given.length === 1 && given[0].type === 'call_expression' && 'role' in call.callee)
      call.callee.argumentCount = undefined;
    return call;
  },
  composite_literal(node, b) {
    const type = b.readType(field(node, 'type')) ?? UNKNOWN;
    readLiteral(field(node, 'body'), type, b);
    return instance(type);
  },
  type_assertion_expression(node, b) {
    b.read(field(node, 'operand'));
    return instance(b.read(field(node, 'type')));
  },
  // `f[T](x)` parses as a conversion, whether f is a type or a function.
  type_conversion_expression(node, b) {
    const [type, operand] = b.readEach([field(node, 'type'), field(node, 'operand')]);
    return type.kind === 'generic' ? b.call(type, [operand]) : instance(type);
  },
  index_expression: readIndexed,
  unary_expression(node, b) {
    const of = b.read(field(node, 'operand'));
    return hasToken(node, '<-') ? { kind: 'indexed', of } : of;
  },
  'parenthesized_expression parenthesized_type pointer_type slice_expression type_elem type_constraint': readInner,
  'slice_type array_type implicit_length_array_type channel_type': (node, b) =>
    builtin('Array', b.readEach(children(node)).at(-1) ?? UNKNOWN),
  map_type: (node, b) => builtin('Map', ...b.readEach(children(node))),
  generic_type: (node, b) => ({
    kind: 'generic',
    base: b.read(field(node, 'type')),
    args: b.readEach(children(field(node, 'type_arguments'))),
  }),
  'interpreted_string_literal raw_string_literal int_literal float_literal true false': () => builtin('string'),
  nil: () => NULL,
};

export const go: LanguageRules = {
  family: 'go',
  rules,
  findFiles,
  isLocalBlock: (before) => !/\b(struct|interface)\s*$/.test(before.slice(-20)),
  modules: 'folder',
  isStatic: true,
  capitalizesMembers: true,
  hasMethodSets: true,
};

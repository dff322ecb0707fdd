/** Lists a file's definitions from its tree-sitter syntax tree. docs/outlines.md says what counts as one. */

import { fileURLToPath } from 'node:url';
import { Language, type Node, Parser } from 'web-tree-sitter';
import { wasmPath } from '../../scripts/grammar-files.ts';
import type { LineRange } from '../../src/text/lines.ts';

export interface Definition extends LineRange {
  name: string;
}

interface Grammar {
  /** Types of node that define their `name`. */
  defines: string;
  /** Types of node that may hold definitions. Function bodies are not among them. */
  holds: string;
  /** The names that any other node defines. */
  names?: (node: Node) => (string | undefined)[];
  /** The nodes to look in, for a node that `holds` does not name. */
  inside?: (node: Node) => (Node | null | undefined)[];
}

const field = (node: Node | null | undefined, name: string): Node | undefined =>
  node?.childForFieldName(name) ?? undefined;
const children = (node: Node | undefined, type: RegExp): Node[] =>
  node?.namedChildren.filter((child) => type.test(child.type)) ?? [];
const modifiers = (node: Node): string[] => children(node, /^modifiers?$/).flatMap(({ text }) => text.split(/\s+/));
const declared = (node: Node | undefined): (string | undefined)[] =>
  children(node, /^variable_declarator$/).map((declarator) => field(declarator, 'name')?.text);

const FUNCTION = /^(arrow_function|function_expression|generator_function|class)$/;
const WRAPPED = /^(parenthesized|as|satisfies|unary|non_null)_expression$/;

/** The value without parentheses, casts, or further assignments. */
function bare(node: Node | undefined): Node | undefined {
  if (node?.type === 'assignment_expression') return bare(field(node, 'right'));
  return node && WRAPPED.test(node.type) ? bare(node.namedChildren.find(({ type }) => type !== 'comment')) : node;
}
const isFunction = (node: Node | undefined): boolean => FUNCTION.test(bare(node)?.type ?? '');

/** The classes and objects that a value is, that it passes to a call, or that a function passed to a call returns. */
function holders(value: Node | undefined, isArgument = false): Node[] {
  const node = bare(value);
  if (node?.type === 'object' || node?.type === 'class') return [node];
  if (node?.type === 'arrow_function' && isArgument) return holders(field(node, 'body'));
  if (node?.type !== 'call_expression' && node?.type !== 'new_expression') return [];
  const called = field(node, 'function');
  const passed = field(node, 'arguments')?.namedChildren ?? [];
  // A function that is called at once, with any that are passed to it or to `define`, is the body of a module.
  const isModule = isFunction(called) || called?.text === 'define';
  if (isModule) return [called, ...passed].filter(isFunction).flatMap((body) => field(bare(body), 'body') ?? []);
  return passed.flatMap((argument) => holders(argument, true));
}

const SCRIPT: Grammar = {
  defines: `function_declaration generator_function_declaration function_signature class_declaration
    abstract_class_declaration interface_declaration enum_declaration type_alias_declaration internal_module
    method_definition method_signature abstract_method_signature`,
  holds: `ambient_declaration class_declaration abstract_class_declaration class class_body interface_declaration
    interface_body type_alias_declaration object_type internal_module module statement_block object lexical_declaration variable_declaration`,
  names(node) {
    if (node.type === 'variable_declarator') {
      const value = field(node, 'value');
      const isImport = /^(require|await import)\(/.test(value?.text ?? '');
      const counts = !isImport && (node.parent?.firstChild?.type === 'const' || isFunction(value));
      return counts && field(node, 'name')?.type === 'identifier' ? [field(node, 'name')?.text] : [];
    }
    if (/^(pair|(public_)?field_definition)$/.test(node.type) && isFunction(field(node, 'value'))) {
      return [(field(node, 'key') ?? field(node, 'name') ?? field(node, 'property'))?.text];
    }
    if (node.type !== 'assignment_expression' || !isFunction(node)) return [];
    const left = field(node, 'left');
    const name = (left?.type === 'identifier' ? left : field(left, 'property'))?.text;
    return [name === 'exports' ? field(bare(node), 'name')?.text : name];
  },
  inside(node) {
    if (node.type === 'export_statement') return [field(node, 'declaration'), ...holders(field(node, 'value'))];
    if (node.type === 'variable_declarator' || node.type === 'pair') return holders(field(node, 'value'));
    if (node.type === 'assignment_expression') return holders(node);
    if (node.type !== 'expression_statement') return [];
    return node.namedChildren.flatMap((child) =>
      /^(assignment_expression|internal_module)$/.test(child.type) ? child : holders(child),
    );
  },
};

const GRAMMARS: Record<string, Grammar> = {
  javascript: SCRIPT,
  typescript: SCRIPT,
  tsx: SCRIPT,
  java: {
    defines: `class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration
      method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration`,
    holds: `class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration
      class_body interface_body enum_body enum_body_declarations annotation_type_body`,
    names(node) {
      const isStaticFinal = () => ['static', 'final'].every((word) => modifiers(node).includes(word));
      const isConstant = node.type === 'constant_declaration' || (node.type === 'field_declaration' && isStaticFinal());
      return isConstant ? declared(node).filter((name) => !/[a-z]/.test(name ?? '')) : [];
    },
  },
  kotlin: {
    defines: '',
    holds: 'class_declaration object_declaration companion_object class_body enum_class_body',
    names(node) {
      if (/^((class|object|function)_declaration|type_alias)$/.test(node.type)) {
        return [children(node, /^(type|simple)_identifier$/)[0]?.text];
      }
      if (node.type === 'secondary_constructor') return ['constructor'];
      if (node.type !== 'property_declaration') return [];
      const counts = node.parent?.type === 'source_file' || modifiers(node).includes('const');
      return counts ? [children(children(node, /^variable_declaration$/)[0], /^simple_identifier$/)[0]?.text] : [];
    },
  },
  'c-sharp': {
    defines: `class_declaration interface_declaration struct_declaration record_declaration enum_declaration
      delegate_declaration method_declaration constructor_declaration destructor_declaration property_declaration`,
    holds: `namespace_declaration class_declaration interface_declaration struct_declaration record_declaration
      declaration_list preproc_if preproc_elif preproc_else`,
    names(node) {
      if (node.type === 'indexer_declaration') return ['this'];
      if (node.type === 'operator_declaration') return [`operator${field(node, 'operator')?.text}`];
      if (node.type === 'conversion_operator_declaration') return [`operator_${field(node, 'type')?.text}`];
      const isConstant = node.type === 'field_declaration' && modifiers(node).includes('const');
      return isConstant ? declared(children(node, /^variable_declaration$/)[0]) : [];
    },
  },
  go: {
    defines: 'function_declaration method_declaration type_spec type_alias const_spec var_spec method_elem',
    holds: 'type_declaration const_declaration var_declaration var_spec_list type_spec interface_type',
  },
  python: {
    defines: 'function_definition class_definition',
    holds: `class_definition decorated_definition block if_statement elif_clause else_clause try_statement
      except_clause finally_clause with_statement expression_statement`,
    names(node) {
      if (node.type !== 'assignment' && node.type !== 'type_alias_statement') return [];
      for (let above = node.parent; above; above = above.parent) if (above.type === 'class_definition') return [];
      const isAssigned = field(node, 'right') !== undefined;
      return [isAssigned ? /^_*[A-Z]\w*(?=$|\[[\w, *]+\]$)/.exec(field(node, 'left')?.text ?? '')?.[0] : undefined];
    },
  },
  php: {
    defines: `class_declaration interface_declaration trait_declaration enum_declaration function_definition
      method_declaration`,
    holds: `namespace_definition compound_statement class_declaration interface_declaration trait_declaration
      enum_declaration declaration_list enum_declaration_list if_statement else_clause else_if_clause colon_block`,
    names: (node) =>
      node.type === 'const_declaration'
        ? children(node, /^const_element$/).map((element) => element.namedChildren[0]?.text)
        : [],
  },
};

const isComment = (node: Node): boolean => node.type.endsWith('comment');

/** The row of a node's last token. Some grammars count the comments and the line break after a node as part of it. */
function lastRow(node: Node): number {
  const last = node.children.findLast((child) => !isComment(child) && child.endIndex > child.startIndex);
  if (last && last.endPosition.row === node.endPosition.row && node.endPosition.column > 0) return lastRow(last);
  if (last && /^\s*$/.test(node.text.slice(last.endIndex - node.startIndex))) return lastRow(last);
  if (last && node.lastChild && isComment(node.lastChild)) return lastRow(last);
  return node.endPosition.row - Number(node.endPosition.column === 0 && node.startPosition.row < node.endPosition.row);
}

/** The statement that a definition is the whole of: with its `export`, its decorators, or its keyword. */
function statementAround(node: Node): Node {
  const { parent } = node;
  const wraps = /^(export_statement|ambient_declaration|decorated_definition|expression_statement)$/;
  const declares = /^(type|const|var|lexical|variable)_declaration$/.test(parent?.type ?? '');
  const isAlone = declares && parent?.child(1)?.id === node.id && node.nextSibling?.type !== ',';
  return parent && (wraps.test(parent.type) || isAlone) ? statementAround(parent) : node;
}

/** The row at which the decorators and comments directly above a statement start. */
function firstRow(statement: Node, root: Node, lines: string[]): number {
  let start = statement;
  for (let above = start.previousSibling; above; above = above.previousSibling) {
    if (above.type === 'decorator') start = above;
    else if (!isComment(above)) break;
  }
  for (let { row } = start.startPosition; ; ) {
    const gap = Number(lines[row - 1]?.trim() === '');
    const column = lines[row - 1 - gap]?.search(/\S/) ?? -1;
    const above = column === -1 ? null : root.descendantForPosition({ row: row - 1 - gap, column });
    const comment = [above, above?.parent].find((node) => node && isComment(node));
    if (!comment) return row;
    const { startPosition: from, endPosition: to } = comment;
    const hasOwnLines = (lines[from.row].slice(0, from.column) + lines[to.row].slice(to.column)).trim() === '';
    const mayLeaveGap = row === start.startPosition.row && from.row > 2 && comment.text.startsWith('/**\n');
    if (!hasOwnLines || (gap === 1 && !mayLeaveGap)) return row;
    row = from.row;
  }
}

/** Makes a function that lists the definitions of a text, or gives undefined if the grammar finds an error in it. */
export async function loadGrammar(name: string): Promise<(text: string) => Definition[] | undefined> {
  await Parser.init();

  const parser = new Parser();
  parser.setLanguage(await Language.load(fileURLToPath(new URL(`../../${wasmPath(name)}`, import.meta.url))));
  const grammar = GRAMMARS[name];
  const [defines, holds] = [grammar.defines, grammar.holds].map((types) => new Set(types.split(/\s+/)));

  function listDefinitions(root: Node, lines: string[]): Definition[] {
    const found: Definition[] = [];
    const visit = (node: Node): void => {
      const names = defines.has(node.type)
        ? node
            .childrenForFieldName('name')
            .filter((name) => name.isNamed)
            .map((name) => name.text)
        : (grammar.names?.(node) ?? []);
      for (const name of names) {
        if (!name || name === '_') continue;
        const statement = statementAround(node);
        // Kotlin's grammar puts a property's accessors after it.
        let end = statement;
        while (/^[gs]etter$/.test(end.nextNamedSibling?.type ?? '')) end = end.nextNamedSibling ?? end;
        found.push({ name, first: firstRow(statement, root, lines) + 1, last: lastRow(end) + 1 });
      }
      // In Python, this is the body of a program.
      if (node.type === 'if_statement' && node.text.startsWith('if __name__')) return;
      for (const child of holds.has(node.type) ? node.namedChildren : (grammar.inside?.(node) ?? [])) {
        if (child) visit(child);
      }
    };
    root.namedChildren.forEach(visit);
    return found;
  }

  return (text) => {
    const tree = parser.parse(text);
    try {
      if (!tree || tree.rootNode.hasError) return undefined;
      // Kotlin's grammar reads some annotated declarations as expressions, which cannot stand at the top of a file.
      if (name === 'kotlin' && children(tree.rootNode, /_expression$|^assignment$/).length > 0) return undefined;
      return listDefinitions(tree.rootNode, text.split('\n'));
    } finally {
      tree?.delete();
    }
  };
}

/** Reads the nodes of a syntax tree, for the rules of references and of routes alike. Nothing here loads a parser. */
import type { Node } from 'web-tree-sitter';

export type SyntaxNode = Node;
export type MaybeNode = SyntaxNode | null | undefined;

export const field = (node: MaybeNode, name: string): SyntaxNode | undefined =>
  node?.childForFieldName(name) ?? undefined;
export const fieldText = (node: MaybeNode, name: string): string => field(node, name)?.text ?? '';
export const lineOf = (node: SyntaxNode): number => node.startPosition.row + 1;

/** The named children of these types. With no type, all but those that may stand anywhere, such as comments. */
export function children(node: MaybeNode, ...types: string[]): SyntaxNode[] {
  return (node?.namedChildren ?? []).filter((each) => (types.length > 0 ? types.includes(each.type) : !each.isExtra));
}

export function child(node: MaybeNode, ...types: string[]): SyntaxNode | undefined {
  return children(node, ...types)[0];
}

export function hasToken(node: MaybeNode, token: string): boolean {
  return node?.children.some(({ type }) => type === token) ?? false;
}

/** For C#, whose modifiers are nodes of their own. */
export function hasModifier(node: MaybeNode, word: string): boolean {
  return children(node, 'modifier').some(({ text }) => text === word);
}

/** A key of `rules` may list several types of node, with spaces between them. */
export function byNodeType<Rule>(rules: Record<string, Rule>): Map<string, Rule> {
  return new Map(Object.entries(rules).flatMap(([types, rule]) => types.split(' ').map((type) => [type, rule])));
}

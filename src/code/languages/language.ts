/** What the resolver asks of a language. CONTRIBUTING.md says how to add one. */
import type { FactBuilder, Rule } from '../facts/fact-builder.ts';
import { type CodeFile, type Expression, either, type FileFacts, NULL } from '../facts/facts.ts';
import type { FileFinder } from '../file-finder.ts';
import { child, children } from '../syntax-nodes.ts';

export type Rules = Record<string, Rule>;

export interface LanguageRules {
  /** Languages of one family can use each other's types. */
  family: string;
  /** By the type of node; a key may list several. A node with no rule has its children read. */
  rules: Rules;
  /**
   * The files that may declare `name` in a module. The result is undefined if the module is known to be outside the
   * index.
   */
  findFiles(finder: FileFinder, from: FileFacts, module: string, name: string): Promise<CodeFile[] | undefined>;
  /** Whether a block that follows this code declares nothing for the code outside it, and so need not be parsed. */
  isLocalBlock?(before: string): boolean;
  /** Respells valid code that the grammar cannot parse. Offsets and lines stay. */
  respell?(code: string): string;
  /** Whether a call in this file must pass every required argument, although the language is not static. */
  requiresArguments?(path: string): boolean;
  /** Records mentions in the part of a file that is not parsed. */
  readMarkup?(text: string, builder: FactBuilder): void;

  /** What makes a module: a `namespace` that files declare, a `folder` or a `file`. */
  modules: 'namespace' | 'folder' | 'file';
  /** Whether `a.b` may be a module inside the module `a`, although modules are files. */
  hasSubmodules?: boolean;
  /** Whether every call is checked against a declared type, so that it must fit a declaration. */
  isStatic?: boolean;
  /** Whether a type's members can be named in its body without `this`. */
  hasImplicitThis?: boolean;
  /** Whether a method and a field of one name are different things. */
  separatesMethods?: boolean;
  /** Whether code can add methods to a library's types. */
  hasExtensions?: boolean;
  /** Whether a capital letter does not tell a type from a property. */
  capitalizesMembers?: boolean;
  /** Whether `getName()` and a property `name` stand for each other. */
  hasBeanProperties?: boolean;
  /** Whether a type implements an interface by having its methods, and inherits by embedding. */
  hasMethodSets?: boolean;
}

/** For parentheses and the like, which have the type of what they hold. */
export const readInner: Rule = (node, builder) => builder.readEach(children(node))[0];
export const readBlock: Rule = (node, builder) => builder.inBlock(() => void builder.readEach(children(node)));
export const readIndexed: Rule = (node, builder) => ({ kind: 'indexed', of: builder.readEach(children(node))[0] });
export const readEither: Rule = (node, builder) => either(builder.readEach(children(node)));
/** For `condition ? a : b`. */
export const readConditional: Rule = (node, builder) => either(builder.readEach(children(node)).slice(1));
export const readReturn: Rule = (node, builder) => builder.returns(child(node) ? builder.read(child(node)) : NULL);

/** For a node whose type does not depend on its children, such as a string. */
export function readAs(expression: Expression): Rule {
  return (node, builder) => {
    builder.readEach(children(node));
    return expression;
  };
}

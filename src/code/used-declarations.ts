/** Finds the functions and variables, declared outside any function, that some lines of a file are known to use. */
import type { Pacer } from '../pacer.ts';
import type { LineRange } from '../text/lines.ts';
import { type CodeFile, type Declaration, enclosingType, isLocal, writtenName } from './facts/facts.ts';
import type { CodeIndex } from './file-finder.ts';
import { propertyOf } from './naming.ts';
import { Resolver } from './resolve/resolver.ts';
import { accepts } from './resolve/values.ts';
import { Workspace } from './workspace.ts';

export interface UsedDeclaration {
  file: number;
  line: number;
  name: string;
  /** The type that it is a member of. */
  owner?: { name: string; line?: number };
  isFunction: boolean;
}

/** In the order of their first use. `names` are the words of the lines. */
export async function findUsedDeclarations(
  index: CodeIndex,
  file: CodeFile,
  { first, last }: LineRange,
  names: readonly string[],
  pacer: Pacer,
): Promise<{ used: UsedDeclaration[]; isPartial: boolean }> {
  const workspace = new Workspace(index, pacer);
  const resolver = new Resolver(workspace);
  workspace.seek(new RegExp(`\\b(?:${names.join('|')})\\b`));
  const facts = await workspace.attempt(() => workspace.load(file, 'mentions'));
  // Of the other files, only the declarations are needed.
  workspace.seek(undefined);
  const used: UsedDeclaration[] = [];
  // Broken syntax may have put a declaration in the wrong scope.
  for (const mention of facts && !facts.hasErrors ? facts.mentions : []) {
    if (mention.kind !== 'reference' || mention.line < first || mention.line > last) continue;
    const { expression } = mention;
    const referent =
      expression.role === 'type' ? undefined : await workspace.attempt(() => resolver.lookUp(expression));
    // Overloads that take as many arguments cannot be told apart.
    const { declarations = [], isBeanProperty } = referent ?? {};
    const fitting = declarations.filter((each) => declarations.length === 1 || accepts(each, expression.argumentCount));
    const [declaration] = fitting;
    if (fitting.length !== 1 || isBeanProperty || !isShared(declaration) || isAccessor(declaration)) continue;
    const { kind, name, line, scope, values = [], receiver } = declaration;
    const holdsFunction = values.some((each) => each.kind === 'literal' && each.declaration.kind === 'function');
    const isFunction = kind === 'function' || holdsFunction || (expression.role === 'call' && scope.kind === 'module');
    const type = enclosingType(declaration);
    const ownerName = type?.name || writtenName(receiver);
    const owner = ownerName ? { name: ownerName, line: type?.line } : undefined;
    used.push({ file: scope.file.id, line, name: name === 'default' ? expression.name : name, owner, isFunction });
  }
  return { used, isPartial: workspace.isPartial };
}

/** An object that is written in place, as in `const SIZES = { small: 1 }`, is declared as a type. */
function isShared(declaration: Declaration): boolean {
  const { kind, form, name } = declaration;
  return (kind === 'function' || kind === 'variable' || form === 'object') && name !== '' && !isLocal(declaration);
}

/** The getter or setter of a field says nothing that its name does not. */
function isAccessor({ name, scope }: Declaration): boolean {
  const fields = (propertyOf(name) ?? []).flatMap((each) => [each, each.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase()]);
  return (
    scope.kind === 'type' &&
    fields.some((each) =>
      [each, `$${each}`].some((key) => scope.names.get(key)?.some(({ kind }) => kind === 'variable')),
    )
  );
}

/** The constants and functions of its project that a stretch of code uses. One that is in doubt is left out. */
import { CONSTANT_NAME, readConstant } from '../code/constants.ts';
import { isResolved } from '../code/grammars.ts';
import type { UsedDeclaration } from '../code/used-declarations.ts';
import { USES_TIME_MS } from '../limits.ts';
import type { LineRange } from '../text/lines.ts';
import { definedName, sectionsAround } from '../text/section.ts';
import type { FileInfo, SearchContext } from './context.ts';

export interface Use extends LineRange {
  /** With its owner, if another one has the same name. */
  name: string;
  path: string;
  kind: 'constant' | 'function';
  value?: string;
}

export interface Uses {
  /** The constants, then the functions, each in the order of their first use. */
  uses: Use[];
  isPartial: boolean;
}

const WORD = /\b[A-Za-z_]\w*/g;
const MOST_WORDS = 1000;
const STRING_OR_COMMENT = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])*'|\/\*[\s\S]*?\*\/|(?:\/\/|#|-- ).*/g;

export async function findUses(context: SearchContext, file: FileInfo, range: LineRange): Promise<Uses> {
  const { files, pacer } = context;
  const { used, isPartial } = isResolved(file.relativePath)
    ? await pacer.inOvertime(USES_TIME_MS, () => resolveUses(context, file, range))
    : { used: outlinedUses(context, file, range), isPartial: false };
  const texts = new Map<number, string[]>();
  const found: (Use & { owner?: string })[] = [];
  for (const each of new Map(used.map((one) => [`${one.file} ${one.line} ${one.name}`, one])).values()) {
    const { line, name, owner, isFunction } = each;
    const section = files.details(each.file).outline.find((one) => one.line === line && definedName(one) === name);
    const { path } = files.info(each.file);
    const place = { name, owner: owner?.name, path, first: section?.first ?? line, last: section?.last ?? line };
    if (each.file === file.id && range.first <= place.last && line <= range.last) continue;
    if (isFunction) {
      found.push({ ...place, kind: 'function' });
      continue;
    }
    const lines = texts.get(each.file) ?? files.lines(each.file);
    texts.set(each.file, lines);
    const constant = readConstant(path, lines, line, name, /\benum\b/.test(lines[(owner?.line ?? 0) - 1] ?? ''));
    if (constant) found.push({ ...place, kind: 'constant', ...constant });
  }
  const uses = found.map(({ owner, ...use }) => {
    const hasNamesake = found.filter(({ name }) => name === use.name).length > 1;
    return owner && hasNamesake ? { ...use, name: `${owner}.${use.name}` } : use;
  });
  return {
    uses: uses.sort((a, b) => Number(a.kind === 'function') - Number(b.kind === 'function')),
    // Of a mounted version, only the files that the path names are at hand.
    isPartial: isPartial || Boolean(file.project.isMounted),
  };
}

async function resolveUses({ files, pacer }: SearchContext, file: FileInfo, range: LineRange) {
  const words = [...new Set(files.lines(file.id, range.first, range.last).join('\n').match(WORD))];
  if (words.length === 0) return { used: [], isPartial: false };
  const { findUsedDeclarations } = await import('../code/used-declarations.ts');
  const index = {
    trees: [file.project],
    text: (id: number) => files.bytes(id).toString(),
    sectionNames: (id: number) => files.sectionNames(id),
  };
  const codeFile = { id: file.id, tree: file.project.name, path: file.relativePath };
  const { used, isPartial } = await findUsedDeclarations(index, codeFile, range, words.slice(0, MOST_WORDS), pacer);
  return { used, isPartial: isPartial || words.length > MOST_WORDS };
}

/**
 * For a language with no resolver. It takes the unqualified names in the lines that the file defines just once, in a
 * scope around them. A function's name that also appears without a call is left out, since it may be a variable.
 */
function outlinedUses({ files }: SearchContext, file: FileInfo, { first, last }: LineRange): UsedDeclaration[] {
  const { outline } = files.details(file.id);
  const codeOf = (from: number, to: number): string =>
    files.lines(file.id, from, to).join('\n').replace(STRING_OR_COMMENT, ' ');
  const around = sectionsAround(outline, first, last);
  const definition = codeOf(around.at(-1)?.first ?? first, around.at(-1)?.last ?? last);
  const bareWords = /(?<![\w.:>@$&])[A-Za-z_]\w*(?![\w?!])/g;
  const uncalled = new Set(definition.match(new RegExp(`${bareWords.source}(?!\\()`, 'g')));
  const isInScope = (line: number): boolean =>
    sectionsAround(outline, line).every((each) => each.line === line || around.includes(each));
  const lines = files.lines(file.id);
  return [...new Set(codeOf(first, last).match(bareWords))].slice(0, MOST_WORDS).flatMap((name) => {
    const isFunction = !CONSTANT_NAME.test(name);
    if (isFunction && uncalled.has(name)) return [];
    const assignment = new RegExp(`^[\\w\\s()]{0,60}\\b${name}\\b[^=(){}]{0,80}=(?![=>~])`);
    const defined = isFunction
      ? outline.filter((each) => definedName(each) === name).map(({ line }) => line)
      : lines.flatMap((text, at) => (text.includes(name) && assignment.test(text) ? [at + 1] : []));
    // A method of a class is not what a bare call means in most of these languages, unless it is the same class's.
    return defined.length === 1 && isInScope(defined[0]) ? [{ file: file.id, line: defined[0], name, isFunction }] : [];
  });
}

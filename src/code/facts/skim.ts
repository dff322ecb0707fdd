/**
 * Leaves out of a file what a search does not need, so that it is not parsed: the bodies that lack the name in Go and
 * Java, and in Go the top-level declarations that nothing leads to. Line numbers stay.
 */
import type { LanguageRules } from '../languages/language.ts';
import { Occurrences } from './occurrences.ts';

export interface TopLevel {
  text: string;
  /** Every name that it declares in the package, and perhaps more. A method has its own name, without its type's. */
  names: string[];
}

/** What is left open runs to the end, so nothing is scanned twice. */
const COMMENT_OR_STRING =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|"""[\s\S]*?(?:"""|$(?![\s\S]))|`[^`]*`?|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?/;
const BLOCK_TOKEN = new RegExp(`${COMMENT_OR_STRING.source}|[{};]`, 'g');
const TOP_LEVEL_TOKEN = new RegExp(`${COMMENT_OR_STRING.source}|[{}();]|^[ \\t]*(?:func|type|var|const)\\b`, 'gm');
const WORD = /[\w\u0080-\uffff]+/g;
const ONE_NAME = /^(?:func (?:\([^()]*\) )?|type )([\w\u0080-\uffff]+)/;
/** What opens each entry of a group, or the only one. */
const NAME_LIST = /(?:^\w+ \(?|[\n;])[\w\u0080-\uffff, \t]*/g;

/** The text without its comments and local blocks, except those in which the name stands. */
export function skim(text: string, pattern: RegExp, { isLocalBlock }: LanguageRules): string {
  if (!isLocalBlock) return text;
  const occurrences = new Occurrences(text, pattern);
  const dropped: { startIndex: number; endIndex: number }[] = [];
  const open: { startIndex: number; isLocal: boolean }[] = [];
  const drop = (startIndex: number, endIndex: number): void => {
    if (occurrences.within({ startIndex, endIndex })) return;
    while ((dropped.at(-1)?.startIndex ?? -1) >= startIndex) dropped.pop();
    dropped.push({ startIndex, endIndex });
  };
  let statementStart = 0;
  for (const { 0: token, index } of text.matchAll(BLOCK_TOKEN)) {
    if (token[0] === '/') drop(index, index + token.length);
    if (token === '{') open.push({ startIndex: index + 1, isLocal: isLocalBlock(text.slice(statementStart, index)) });
    const block = token === '}' ? open.pop() : undefined;
    if (block?.isLocal) drop(block.startIndex, index);
    if ('{};'.includes(token)) statementStart = index + 1;
  }
  let [kept, from] = ['', 0];
  for (const { startIndex, endIndex } of dropped) {
    kept += text.slice(from, startIndex) + (text.slice(startIndex, endIndex).replace(/[^\n]+/g, '') || ' ');
    from = endIndex;
  }
  return kept + text.slice(from);
}

/** Undefined unless each declaration plainly starts its own line, as gofmt leaves them. */
function split(text: string): TopLevel[] | undefined {
  const starts = [0];
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOP_LEVEL_TOKEN)) {
    if (token === '{' || token === '(') depth++;
    else if (token === '}' || token === ')') depth--;
    else if (depth === 0 && /^[ \t;]/.test(token)) return undefined;
    else if (depth === 0 && /^\w/.test(token)) starts.push(index);
    if (depth < 0) return undefined;
  }
  if (depth > 0) return undefined;
  return starts.map((start, at) => {
    const part = text.slice(start, starts[at + 1]);
    return { text: part, names: at === 0 ? [] : namesOf(part) };
  });
}

function namesOf(text: string): string[] {
  const name = ONE_NAME.exec(text)?.[1];
  if (name) return [name];
  if (!/^(?:var|const|type) [^\s/]/.test(text)) return [];
  // A list of names ends at a space that follows no comma, where the type begins.
  const lists = (text.match(NAME_LIST) ?? []).map((list) => list.replace(/^\w+ \(?|^;/, '').trim());
  return lists.flatMap((list) => list.split(',').flatMap((each) => each.match(WORD)?.[0] ?? []));
}

/** Keeps the wanted declarations, those that they name in turn, and whatever has no plain name, such as the imports. */
export function keepReachable(
  text: string,
  isWanted: (declaration: TopLevel) => boolean,
): { text: string; omitted: TopLevel[] } {
  const all = split(text);
  if (!all) return { text, omitted: [] };
  const byName = new Map<string, TopLevel[]>();
  for (const each of all) {
    for (const name of each.names) {
      const namesakes = byName.get(name);
      if (namesakes) namesakes.push(each);
      else byName.set(name, [each]);
    }
  }
  const kept = new Set(all.filter((each) => each.names.length === 0 || isWanted(each)));
  for (const each of kept) {
    for (const word of each.text.match(WORD) ?? []) {
      for (const named of byName.get(word) ?? []) kept.add(named);
      byName.delete(word);
    }
  }
  return {
    text: all.map((each) => (kept.has(each) ? each.text : each.text.replace(/[^\n]+/g, ''))).join(''),
    omitted: all.filter((each) => !kept.has(each)),
  };
}

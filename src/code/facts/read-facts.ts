/** Takes the facts from one file. Only the function bodies that bear on the searched name are parsed and read. */
import type { Pacer } from '../../pacer.ts';
import { codeIn, type Grammar } from '../grammars.ts';
import type { LanguageRules } from '../languages/language.ts';
import { FactCache } from '../syntax.ts';
import { FactBuilder } from './fact-builder.ts';
import type { CodeFile, FileFacts } from './facts.ts';
import { Occurrences } from './occurrences.ts';

const cache = new FactCache<FileFacts>();

/** The comments, strings and braces of Go and Java. What is left open runs to the end, so nothing is scanned twice. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"""[\s\S]*?(?:"""|$)|`[^`]*`?|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|[{};]/g;

/** The text without its comments and local blocks, except those in which the name stands. Line numbers stay. */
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
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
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

/** `pattern` is global. The result is undefined if the text is too long, or the time ran out. */
export function readFacts(
  { id, tree, path }: CodeFile,
  text: string,
  pattern: RegExp,
  language: LanguageRules & { grammar: Grammar },
  pacer: Pacer,
): Promise<FileFacts | undefined> {
  const code = language.respell?.(text) ?? codeIn(path, text);
  const occurrences = new Occurrences(text, pattern);
  const variant = JSON.stringify([id, tree, path, occurrences.all, code !== text && text]);
  return cache.take(
    language.grammar,
    code,
    pacer,
    async (root) => {
      const facts: FileFacts = {
        id,
        tree,
        path,
        hasErrors: root.hasError,
        exports: [],
        declarations: [],
        mentions: [],
      };
      const builder = new FactBuilder(facts, language.rules, occurrences);
      builder.read(root);
      if (code !== text) language.readMarkup?.(text, builder);
      for (const readBody of builder.waiting) {
        if (pacer.due && !(await pacer.proceed())) return undefined;
        readBody();
      }
      for (const mention of occurrences.mentions(root)) {
        if (pacer.due && !(await pacer.proceed())) return undefined;
        facts.mentions.push(mention);
      }
      return facts;
    },
    variant,
  );
}

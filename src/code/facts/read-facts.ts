/** Takes the facts from one file. Only the function bodies that bear on the searched name are parsed and read. */
import type { Pacer } from '../../pacer.ts';
import { codeIn } from '../grammars.ts';
import type { Language } from '../languages/languages.ts';
import { FactCache } from '../syntax.ts';
import { FactBuilder } from './fact-builder.ts';
import type { CodeFile, FileFacts } from './facts.ts';
import { Occurrences } from './occurrences.ts';

const cache = new FactCache<FileFacts>();

/** `pattern` is global. The result is undefined if the text is too long, or the time ran out. */
export function readFacts(
  { id, tree, path }: CodeFile,
  text: string,
  pattern: RegExp,
  language: Language,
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
      const hasErrors = root.hasError;
      const facts: FileFacts = {
        id,
        tree,
        path,
        hasErrors,
        exports: [],
        declarations: [],
        mentions: [],
        renamings: [],
      };
      const builder = new FactBuilder(facts, language.rulesByType, occurrences);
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

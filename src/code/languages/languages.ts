/** The languages whose names are resolved, by their grammars. */
import { type Grammar, grammarFor } from '../grammars.ts';
import { cSharp } from './c-sharp.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import { kotlin } from './kotlin.ts';
import type { LanguageRules } from './language.ts';
import { php } from './php.ts';
import { python } from './python.ts';
import { typescript } from './typescript/typescript.ts';

const RULES = { 'c-sharp': cSharp, go, java, kotlin, php, python, tsx: typescript, typescript };

const LANGUAGES = new Map(
  Object.entries(RULES).map(([name, rules]) => [name, { ...rules, grammar: name as Grammar }] as const),
);

/** Only for a path that `isResolved` accepts. */
export function languageOf(path: string): LanguageRules & { grammar: Grammar } {
  const language = LANGUAGES.get(grammarFor(path) ?? '');
  if (!language) throw new Error(`No language reads ${path}.`);
  return language;
}

/** The languages whose names are resolved, by their grammars. */
import type { Rule } from '../facts/fact-builder.ts';
import type { CodeFile } from '../facts/facts.ts';
import { type Grammar, grammarFor } from '../grammars.ts';
import { byNodeType } from '../syntax-nodes.ts';
import { cSharp } from './c-sharp.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import { kotlin } from './kotlin.ts';
import type { LanguageRules } from './language.ts';
import { php } from './php.ts';
import { python } from './python.ts';
import { typescript } from './typescript/typescript.ts';

const RULES = { 'c-sharp': cSharp, go, java, kotlin, php, python, tsx: typescript, typescript };

export interface Language extends LanguageRules {
  grammar: Grammar;
  rulesByType: ReadonlyMap<string, Rule>;
}

const LANGUAGES = new Map(
  Object.entries(RULES).map(([grammar, language]): [string, Language] => [
    grammar,
    { ...language, grammar: grammar as Grammar, rulesByType: byNodeType(language.rules) },
  ]),
);

/** Only for a path that `isResolved` accepts. */
export function languageOf(path: string): Language {
  const language = LANGUAGES.get(grammarFor(path) ?? '');
  if (!language) throw new Error(`No language reads ${path}.`);
  return language;
}

/** The language of the file that a scope or a module belongs to. */
export const languageAt = ({ file }: { file: CodeFile }): Language => languageOf(file.path);

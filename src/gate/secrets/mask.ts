/** Runs every rule over a text, and replaces what they find. */

import { lineFinder } from '../../text/lines.ts';
import { CUE_WORDS, PAIR_SEPARATORS } from './cues.ts';
import { findPrivateKeys, findVendorTokens, KEY_OPENINGS, TOKEN_PREFIXES } from './keys-and-tokens.ts';
import { findNamedSecrets } from './named-secrets.ts';
import { MASK, type SecretSpan, type TextView } from './rule-helpers.ts';
import { NAME_WORDS } from './secret-names.ts';
import { COMMAND_WORDS, findCommandSecrets, findUrlSecrets } from './urls-and-commands.ts';
import { wordScanner } from './word-scanner.ts';

/** Where a value was masked and by which rule, but never the value. */
interface Masked {
  line: number;
  rule: string;
}

type Masker = (
  path: string,
  text: string,
  viewsOf?: (text: string) => TextView[],
) => Promise<{ text: string; masked: Masked[] }>;

// A mask can change how its neighbours read, so masking repeats until it settles. The cap keeps the cost linear.
const MAX_PASSES = 8;

const scan = wordScanner([
  KEY_OPENINGS,
  TOKEN_PREFIXES,
  ['://'],
  COMMAND_WORDS,
  NAME_WORDS,
  CUE_WORDS,
  PAIR_SEPARATORS,
]);

/**
 * Returns a function that replaces each secret value in a file's text with `[MASKED]`, keeping every line in place.
 * The text must have LF line ends. The path only tells code from settings and prose: it is never opened.
 */
export function createMasker(projectPatterns: readonly string[]): Masker {
  let findProjectSecrets: ((text: string) => SecretSpan[]) | undefined;
  const find = async (path: string, text: string): Promise<SecretSpan[]> => {
    // Most projects have no patterns, and their engine is slow to load.
    if (projectPatterns.length > 0)
      findProjectSecrets ??= (await import('./project-patterns.ts')).projectPatternFinder(projectPatterns);
    const [keys, tokens, urls, commands, names, cues, pairs] = scan(text);
    return findPrivateKeys(text, keys).concat(
      await findVendorTokens(text, tokens),
      findUrlSecrets(text, urls),
      findCommandSecrets(text, commands),
      findNamedSecrets(path, text, { names, cues, pairs }),
      findProjectSecrets?.(text) ?? [],
    );
  };
  return async (path, original, viewsOf) => {
    let text = original;
    const masked = new Map<string, Masked>();
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      let found = await find(path, text);
      for (const view of viewsOf?.(text) ?? []) {
        const inView = await find(view.isProse ? `${path}.html` : path, view.text);
        found = found.concat(view.toSource(merge(inView)));
      }
      const spans = merge(found).flatMap((span) => unmaskedParts(text, span));
      if (spans.length === 0) break;
      const lineAt = lineFinder(text);
      for (const { start, rule } of spans) {
        const line = lineAt(start);
        masked.set(`${line} ${rule}`, { line, rule });
      }
      text = replace(text, spans);
    }
    return { text, masked: [...masked.values()].sort((a, b) => a.line - b.line) };
  };
}

/** Sorts the spans and joins those that touch. Of two that start together, the one found first names the rule. */
function merge(spans: SecretSpan[]): SecretSpan[] {
  const merged: SecretSpan[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push({ ...span });
  }
  return merged;
}

const TRIMMED_LINE = /\S(?:[^\n]*\S)?/g;

/** Cuts a span at line ends and around the masks that it already holds, whole or in part. */
function unmaskedParts(text: string, { start, end, rule }: SecretSpan): SecretSpan[] {
  const from = Math.max(0, start - MASK.length + 1);
  const around = text.slice(from, end + MASK.length - 1).replaceAll(MASK, '\n'.repeat(MASK.length));
  return Array.from(around.slice(start - from, end - from).matchAll(TRIMMED_LINE), (part) => ({
    start: start + part.index,
    end: start + part.index + part[0].length,
    rule,
  }));
}

function replace(text: string, spans: SecretSpan[]): string {
  const kept: string[] = [];
  let from = 0;
  for (const { start, end } of spans) {
    kept.push(text.slice(from, start));
    from = end;
  }
  kept.push(text.slice(from));
  return kept.join(MASK);
}

// Finds the values that only the words around them mark as secrets, by the rules that suit the kind of file.
import { type FileKind, fileTypeOf } from '../../text/file-types.ts';
import { findAssignedValue } from './assignments.ts';
import { isAscii } from './characters.ts';
import { findCues } from './cues.ts';
import { findKubernetesSecrets } from './kubernetes.ts';
import type { Syntax } from './literals.ts';
import { findGeneratedValues, findListedPasswords, findNearbySecrets } from './nearby.ts';
import { findSecretNames } from './secret-names.ts';
import type { Span } from './span.ts';
import { findInsertedSecrets } from './sql-inserts.ts';
import { findTableSecrets } from './tables.ts';

/** In any other kind of file, a value needs no quotes. */
const SYNTAXES: Partial<Record<FileKind, Syntax>> = {
  code: 'code',
  stylesheet: 'code',
  prose: 'prose',
  template: 'prose',
  document: 'prose',
};
const SECRETS_FILE = /(?:pass(?:w|\b)|secret|credential|パスワード)[^/]*$/i;
/** In a catalogue of messages, the value under `password` is its translation. */
const MESSAGES = /(?:^|\/)(?:locales?|i18n|l10n|lang|translations?)\/|messages[^/]*\.\w+$/i;
const OTHER_SCRIPTS = /[\u0400-\u04ff\u3040-\uffee]/;

/**
 * Most words such as `key` and `token` in code are variables, and this one test spares them all the others: the rest
 * of the line has no quote, no long word with a digit, no long value, and opens nothing. A password's words never pass.
 */
const NO_LITERAL_FOLLOWS =
  /(?![ps]|(?<=(?:api|secret)[_.-]?)key|\w*[:=] ?[\w-]{16})(?:[^\n"'`\d]|(?<![!-~]{4})\d(?![!-~]{3})){1,200}(?<![([,=:\\]|[^\w)] \{|\S\{)\n/iy;

/** Where `NAME_WORDS`, `CUE_WORDS` and `PAIR_SEPARATORS` start. */
interface Starts {
  names: number[];
  cues: number[];
  pairs: number[];
}

const QUALIFIED_KEY = /\wkey|private/i;

export function findNamedSecrets(path: string, text: string, starts: Starts): Span[] {
  const { format, kind } = fileTypeOf(path, text);
  const syntax = SYNTAXES[kind] ?? 'settings';
  // PowerShell and SQL have commands, whose arguments need no quotes.
  const wordSyntax = format === 'powershell' || format === 'sql' ? 'settings' : syntax;
  const isConfiguration = kind === 'settings' || kind === 'script' || format === 'powershell';
  const isSecretsFile = syntax !== 'code' && SECRETS_FILE.test(path);
  const mayMatter = (at: number) => {
    NO_LITERAL_FOLLOWS.lastIndex = at;
    return wordSyntax !== 'code' || !NO_LITERAL_FOLLOWS.test(text);
  };
  const nameStarts = starts.names.filter(mayMatter);
  const scripts = OTHER_SCRIPTS.test(text);
  const all = findSecretNames(text, nameStarts, scripts);
  const words = nameStarts.concat(starts.cues.filter(mayMatter));
  const cues = findCues(text, { words, pairs: starts.pairs, scripts }, all, wordSyntax === 'code');
  // A bare `key` in code is a map's or a test vector's far more often than a credential.
  const names = all.filter((name) => name.strength !== 'key' || syntax !== 'code' || QUALIFIED_KEY.test(name.text));
  if (syntax === 'settings' && (format === 'messages' || MESSAGES.test(path)))
    for (const name of names) name.strength = 'possible';
  const spans: Span[] = [];
  let done = 0;
  for (const name of names) {
    const span = name.start >= done && findAssignedValue(text, name, syntax);
    if (!span) continue;
    spans.push(span);
    done = span.end;
  }
  // In code, tabs align and bars are operators, so only Japanese labels and capitalised ones head a table there.
  const labels = syntax === 'code' ? names.filter((name) => name.text === 'Password' || !isAscii(name.text)) : names;
  return spans.concat(
    findTableSecrets(format, text, labels),
    findInsertedSecrets(text, names),
    findKubernetesSecrets(text, names),
    // The `mappings` of a source map are one long run of random-looking words.
    format === 'source-map' ? [] : findNearbySecrets(text, cues, wordSyntax),
    isConfiguration || isSecretsFile ? findGeneratedValues(text) : [],
    isSecretsFile && (kind === 'other' || format === 'text') ? findListedPasswords(text) : [],
  );
}

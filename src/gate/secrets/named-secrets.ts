/** Finds the values that only the words around them mark as secrets, by the rules that suit the kind of file. */

import { type FileKind, fileTypeOf } from '../../text/file-types.ts';
import { findAssignedValue } from './assignments.ts';
import { findCues } from './cues.ts';
import type { ValueSyntax } from './literals.ts';
import { findGeneratedValues, findListedPasswords, findNearbySecrets } from './nearby.ts';
import { isAscii, matchAt, type SecretSpan } from './rule-helpers.ts';
import { findInsertedSecrets, findTableSecrets } from './secret-columns.ts';
import { findSecretNames, type SecretName } from './secret-names.ts';
import { isPlaceholder, JUDGED_LENGTH } from './values.ts';

/** In any other kind of file, a value needs no quotes. */
const SYNTAXES: Partial<Record<FileKind, ValueSyntax>> = {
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
 * Most words such as `key` and `token` in code are variables, and this quick test skips them. It matches if the rest
 * of the line has no quote, no long word with a digit, no long value, and opens nothing. It never matches at `password` or `secret`.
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

export function findNamedSecrets(path: string, text: string, starts: Starts): SecretSpan[] {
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
  const hasOtherScripts = OTHER_SCRIPTS.test(text);
  const all = findSecretNames(text, nameStarts, hasOtherScripts);
  const words = nameStarts.concat(starts.cues.filter(mayMatter));
  const cues = findCues(text, { words, pairs: starts.pairs, hasOtherScripts }, all, wordSyntax === 'code');
  // A bare `key` in code far more often belongs to a map or to test data than to a credential.
  const names = all.filter((name) => name.strength !== 'key' || syntax !== 'code' || QUALIFIED_KEY.test(name.text));
  if (syntax === 'settings' && (format === 'messages' || MESSAGES.test(path)))
    for (const name of names) name.strength = 'possible';
  const spans: SecretSpan[] = [];
  let done = 0;
  for (const name of names) {
    const span = name.start >= done && findAssignedValue(text, name, syntax);
    if (!span) continue;
    spans.push(span);
    done = span.end;
  }
  // In code, tabs align and bars are operators, so only Japanese labels and capitalised ones head a table there.
  const labels = syntax === 'code' ? names.filter((name) => name.text === 'Password' || !isAscii(name.text)) : names;
  const found = spans.concat(
    findTableSecrets(format, text, labels),
    findInsertedSecrets(text, names),
    findKubernetesSecrets(text, names),
    // The `mappings` of a source map are one long run of random-looking words.
    format === 'source-map' ? [] : findNearbySecrets(text, cues, wordSyntax),
    isConfiguration || isSecretsFile ? findGeneratedValues(text) : [],
    isSecretsFile && (kind === 'other' || format === 'text') ? findListedPasswords(text) : [],
  );
  return format === 'html' ? found.map((span) => withinBlock(text, span)) : found;
}

const BLOCK_END = /<\/(?:p|div|li|t[dh]|d[dt]|h[1-6]|title|pre)>|<br ?\/?>/i;
const TAG_OR_REFERENCE = /<[^<>]*>|&\w+;/g;

/**
 * HTML often has no blank after a value, and a mask that ran on would take the next headings and paragraphs with it.
 * What they hold is judged by itself, in the page's text.
 */
function withinBlock(text: string, span: SecretSpan): SecretSpan {
  // A span may stop just short of a tag's `>`.
  const length = text.slice(span.start, span.end + 1).search(BLOCK_END);
  const value = text.slice(span.start, span.start + Math.max(length, 0));
  return value.replace(TAG_OR_REFERENCE, '').trim() ? { ...span, end: span.start + length } : span;
}

const KIND_IS_SECRET = /(?<=kind"?: ["']?)Secret["']?,?(?: *#.*)?$/my;
const KIND = /^( {0,40})"?kind"?: ["']?(\w+)/gm;
/** `data:` or `stringData:`, and the lines below it that are indented, empty or a template's directive. */
const DATA = /^( {0,40})"?(?:data|stringData)"?:(?: \{)? *\n((?:(?:\1 |\{\{)[^\n]*(?:\n|$)|\n){1,1000})/gm;
/** A line's indent, its key if it has one, and its value. */
const LINE = /^( +)(?=\S)("?[\w.-]+"?:(?: +["']?|$))?([^\s"'|>#][^\n"']*)?.*/dgm;

/** Finds every value of each Kubernetes Secret, whatever its key. */
function findKubernetesSecrets(text: string, names: readonly SecretName[]): SecretSpan[] {
  const spans: SecretSpan[] = [];
  let end = 0;
  for (const name of names) {
    if (name.text !== 'Secret' || name.start < end || !matchAt(KIND_IS_SECRET, text, name.start)) continue;
    const start = Math.max(end, text.lastIndexOf('\n---', name.start));
    const next = text.indexOf('\n---', name.start);
    end = next < 0 ? text.length : next;
    const document = text.slice(start, end);
    const kinds = Array.from(document.matchAll(KIND));
    // Where one document has several objects, data belongs to the kind before it.
    let kind = 0;
    for (const { index, 0: block, 1: indent, 2: entries = '' } of document.matchAll(DATA)) {
      while ((kinds[kind + 1]?.index ?? Infinity) < index) kind++;
      if (kinds[kind]?.[2] !== 'Secret' || kinds[kind]?.[1] !== indent) continue;
      addValues(entries, start + index + block.length - entries.length, spans);
    }
  }
  return spans;
}

/** A value follows its key, or is all the lines that are indented below the key. */
function addValues(entries: string, offset: number, spans: SecretSpan[]): void {
  let keyDepth: number | undefined;
  for (const { index, 0: line, 1: indent = '', 2: key, 3: value = '', indices } of entries.matchAll(LINE)) {
    if (key) keyDepth ??= indent.length;
    const isBelowKey = indent.length > (keyDepth ?? Infinity);
    const range = isBelowKey ? [index + indent.length, index + line.length] : key && indices?.[3];
    if (!range) continue;
    const [from, to] = range;
    const head = entries.slice(from, Math.min(to, from + JUDGED_LENGTH));
    // A PEM block keeps its first and last lines, and a file's line whose value is a reference holds no secret.
    if (head.startsWith('-----') || isPlaceholder(key && isBelowKey ? value.slice(0, JUDGED_LENGTH) || head : head))
      continue;
    spans.push({ start: offset + from, end: offset + to, rule: 'kubernetes-secret' });
  }
}

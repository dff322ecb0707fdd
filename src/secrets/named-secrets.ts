import { findAssignedValue } from './assignments.ts';
import { findCues } from './cues.ts';
import { findKubernetesSecrets } from './kubernetes.ts';
import type { Syntax } from './literals.ts';
import { findGeneratedValues, findNearbySecrets } from './nearby.ts';
import { findSecretNames } from './secret-names.ts';
import type { Span } from './span.ts';
import { findInsertedSecrets } from './sql-inserts.ts';
import { findTableSecrets } from './tables.ts';

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py[ix]?|rb|erb|rake|php|go|rs|java|jsp|kts?|scala|groovy|gradle|cs|cshtml|fs|vb[sa]?|bas|cls|frm|[ch](?:c|h|pp|xx)?|mm?|s|asm|swift|dart|lua|p[lm]|r|exs?|erl|hs|ml|clj|zig|pas|sql|ps[dm]?1|tf|proto|graphql|s?css|cbl|cob)$/i;
const PROSE = /(?:\.(?:mdx?|markdown|txt|rst|adoc|org|tex|html?|docx|xls[xm]|pptx|pdf)|(?:^|\/)(?:readme|changelog))$/i;
/** Settings and scripts that people write, as opposed to data, where generated values are ids. */
const CONFIGURATION =
  /(?:[./]|^)(?:env|ini|c(?:on|n)?fg?|properties|toml|(?<!lock\.)ya?ml|tfvars|(?:ba|z|k|c|fi)?sh|bat|cmd|ps1|service|dockerfile|jenkinsfile|(?:app)?settings(?:\.\w+)?\.json)(?:\.(?:example|sample|template|dist))?$/i;
const SECRETS_FILE = /(?:pass(?:w|\b)|secret|credential|パスワード)[^/]*$/i;
/** In a catalogue of messages, the value under `password` is its translation. */
const MESSAGES = /(?:^|\/)(?:locales?|i18n|l10n|lang|translations?)\/|messages[^/]*\.\w+$|\.(?:po|strings|xlf|arb)$/i;
/** The `mappings` of a source map are one long run of random-looking words. */
const SOURCE_MAP = /\.(?:js|css|min)\.map$/;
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

/** Finds the values that only the words around them mark as secrets. */
export function findNamedSecrets(path: string, text: string, starts: Starts): Span[] {
  const syntax: Syntax = CODE.test(path) ? 'code' : PROSE.test(path) ? 'prose' : 'settings';
  // PowerShell and SQL have commands, whose arguments need no quotes.
  const wordSyntax = /\.(?:ps1|sql)$/i.test(path) ? 'settings' : syntax;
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
  const names = all.filter((name) => name.strength !== 'key' || syntax !== 'code' || /\wkey|private/i.test(name.text));
  if (syntax === 'settings' && MESSAGES.test(path)) for (const name of names) name.strength = 'possible';
  const spans: Span[] = [];
  let done = 0;
  for (const name of names) {
    const span = name.start >= done && findAssignedValue(text, name, syntax);
    if (!span) continue;
    spans.push(span);
    done = span.end;
  }
  // In code, tabs align and bars are operators, so only Japanese labels and capitalised ones head a table there.
  const labels = syntax === 'code' ? names.filter((name) => /^(?:Password$|[^ -~])/.test(name.text)) : names;
  return spans.concat(
    findTableSecrets(path, text, labels),
    findInsertedSecrets(text, names),
    findKubernetesSecrets(text, names),
    SOURCE_MAP.test(path) ? [] : findNearbySecrets(text, cues, wordSyntax),
    CONFIGURATION.test(path) || (syntax !== 'code' && SECRETS_FILE.test(path)) ? findGeneratedValues(text) : [],
  );
}

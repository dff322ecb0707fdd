import { findAssignedValue } from './assignments.ts';
import { findCues } from './cues.ts';
import { findKubernetesSecrets } from './kubernetes.ts';
import type { Syntax } from './literals.ts';
import { findNearbySecrets } from './nearby.ts';
import { findSecretNames } from './secret-names.ts';
import type { Span } from './span.ts';
import { findInsertedSecrets } from './sql-inserts.ts';
import { findTableSecrets } from './tables.ts';

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py[ix]?|rb|erb|rake|php|go|rs|java|jsp|kts?|scala|groovy|gradle|cs|cshtml|fs|vb[sa]?|bas|cls|frm|[ch](?:c|h|pp|xx)?|mm?|s|asm|swift|dart|lua|p[lm]|r|exs?|erl|hs|ml|clj|zig|pas|sql|ps[dm]?1|tf|proto|graphql|s?css|cbl|cob)$/i;
const PROSE = /(?:\.(?:mdx?|markdown|txt|rst|adoc|org|tex|html?|docx|xls[xm]|pptx|pdf)|(?:^|\/)(?:readme|changelog))$/i;

/** Where `NAME_WORDS`, `CUE_WORDS` and `PAIR_SEPARATORS` start. */
interface Starts {
  names: number[];
  cues: number[];
  pairs: number[];
}

/** Finds the values that only the words around them mark as secrets. */
export function findNamedSecrets(path: string, text: string, starts: Starts): Span[] {
  const all = findSecretNames(text, starts.names);
  const cues = findCues(text, starts.names.concat(starts.cues), starts.pairs, all);
  if (all.length === 0 && cues.length === 0) return [];
  const syntax: Syntax = CODE.test(path) ? 'code' : PROSE.test(path) ? 'prose' : 'settings';
  // A bare `key` in code is a map's or a test vector's far more often than a credential.
  const names = all.filter((name) => name.strength !== 'key' || syntax !== 'code' || /\wkey|private/i.test(name.text));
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
    // PowerShell and SQL have commands, whose arguments need no quotes.
    findNearbySecrets(text, cues, /\.(?:ps1|sql)$/i.test(path) ? 'settings' : syntax),
  );
}

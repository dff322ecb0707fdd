import type { Scope, Searcher } from '../../search/searcher.ts';
import { clipEnd } from '../../text/clip.ts';
import { counted } from '../../text/phrases.ts';
import type { SearchArguments } from '../arguments.ts';
import { remark } from '../remarks.ts';

const SPELLING_BYTES = 80;
const ADVICE = {
  ranked: 'other words, or mode=exact for punctuation and parts of words',
  exact: 'a shorter string, mode=regex with (?i) to ignore case, or mode=ranked',
  regex: 'a looser pattern (it is matched within single lines), or mode=ranked',
  usages: 'mode=exact for a part of a longer name, or mode=ranked for a name that you are not sure of',
};

/** Says that nothing was found, and which call might find it. */
export async function noMatchRemark(searcher: Searcher, scope: Scope, args: SearchArguments): Promise<string> {
  const { query, mode = 'ranked', offset } = args;
  if (offset) return remark(`No match from offset ${offset} on. Try a lower offset.`);
  const filters = (['path', 'exclude', 'kind'] as const).filter((name) => args[name]).join(' and ');
  if (filters && scope.projects.length === 0)
    return remark(`No match: no file is left to search. Try to drop ${filters}.`);
  const spellings = mode === 'exact' || mode === 'usages' ? await searcher.otherSpellings(scope, query) : [];
  if (spellings.length > 0) {
    const list = spellings.map((spelling) => `"${clipEnd(spelling, SPELLING_BYTES)}"`).join(', ');
    return remark(`No match. The files spell it ${list}: try that as the query.`);
  }
  const isQualified = mode === 'usages' && /^[\w-]+((\.|::|#|->)[\w-]+)+(\(\)?)?$/.test(query);
  const advice = (isQualified ? 'the name without its owner, ' : '') + ADVICE[mode];
  // An agent that is told what was covered has less cause to repeat the search another way.
  const covered =
    mode === 'ranked'
      ? ''
      : ` Searched ${counted(
          scope.files.reduce((sum, mark) => sum + mark, 0),
          'file',
        )}.`;
  return remark(`No match.${covered} Try ${advice}${filters ? `; or drop ${filters}` : ''}.`);
}

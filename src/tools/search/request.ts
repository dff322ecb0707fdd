import { DEFAULT_MATCHING_LINES, DEFAULT_RANKED_HITS, MAX_LISTED_FILES, MAX_PAGE_SIZE } from '../../limits.ts';
import { UsageProblem } from '../../problem.ts';
import type { PageRequest } from '../../search/searcher.ts';
import type { SearchArguments } from '../arguments.ts';

/** A search's arguments, checked against each other and with their defaults filled in. */
export interface SearchRequest {
  query: string;
  mode: NonNullable<SearchArguments['mode']>;
  filesOnly: boolean;
  context: number;
  explain: boolean;
  page: PageRequest;
}

export function requestOf(args: SearchArguments, explain: boolean): SearchRequest {
  const { query, mode = 'ranked', files_only: filesOnly = false, context = 0, offset = 0 } = args;
  if (context > 0 && mode === 'ranked') {
    throw new UsageProblem(
      'context is not for ranked search. Add mode=usages, exact or regex; or drop it, and read a hit.',
    );
  }
  if (explain && (mode !== 'ranked' || filesOnly)) {
    throw new UsageProblem('--explain shows the scores of ranked hits. Drop it, or drop --mode and --files-only.');
  }
  if (context > 0 && filesOnly)
    throw new UsageProblem('files_only shows no lines, so it takes no context. Drop one of them.');
  if (mode !== 'ranked' && /[\r\n]/.test(query)) {
    throw new UsageProblem(`${mode} search matches within one line. Search for a single line.`);
  }
  if (mode === 'usages' && query.trim() === '') throw new UsageProblem('usages needs a name as its query.');
  const [usual, most] = filesOnly
    ? [MAX_LISTED_FILES, MAX_LISTED_FILES]
    : [mode === 'ranked' ? DEFAULT_RANKED_HITS : DEFAULT_MATCHING_LINES, MAX_PAGE_SIZE];
  return { query, mode, filesOnly, context, explain, page: { offset, limit: Math.min(args.limit ?? usual, most) } };
}

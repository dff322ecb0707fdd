import { namesListedIn } from '../../search/paths.ts';
import type { Scope, Searcher } from '../../search/searcher.ts';
import type { SearchArguments } from '../arguments.ts';
import { ANY_DEPTH, assertWellFormed, matchesAtDepth, noFileMatches, projectGlobRemarks } from '../not-found.ts';
import { remark } from '../remarks.ts';

/** The files that a search's arguments name, with remarks where they may not be the ones that were meant. */
export async function scopeOf(searcher: Searcher, args: SearchArguments): Promise<{ scope: Scope; remarks: string[] }> {
  const { path = '' } = args;
  const scope = await searcher.scope(args);
  if (!scope) throw await noFileMatches(searcher, path);
  const remarks = await projectGlobRemarks(searcher, path);
  for (const [at, name] of namesListedIn(path).entries()) {
    if (searcher.locate(name) || (await searcher.scope({ path: name }))) continue;
    remarks.push(
      remark(`Name ${at + 1} in the braces is no project or file. read_file with no path lists the projects.`),
    );
    break;
  }
  for (const exclusion of scope.idleExclusions) {
    assertWellFormed(exclusion);
    const advice = (await matchesAtDepth(searcher, exclusion)) ? ` ${ANY_DEPTH}` : '';
    remarks.push(remark(`The exclusion matches no file.${advice}`));
  }
  return { scope, remarks };
}

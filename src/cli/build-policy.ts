/** Which outcomes stop a command. Someone is there to see it fail, so what may be a typing mistake is never recorded. */

import { watcherPolicy } from '../freshness/watcher-policy.ts';
import { type BuildPolicy, emptyProjectProblem, isNewAndEmpty } from '../indexer/outcomes.ts';
import type { ProjectRequest } from '../indexer/project-request.ts';
import { Problem } from '../problem.ts';

/**
 * With hosts, or a config that is built round after round, one project's trouble stops no other. It would otherwise
 * keep in the index a repository that has turned private, or a file that has just been excluded.
 */
export function policyFor(wanted: ProjectRequest, isRepeated = false): BuildPolicy {
  return wanted.kind === 'config' && (wanted.config.hosts || isRepeated) ? watcherPolicy() : COMMAND_POLICY;
}

const COMMAND_POLICY: BuildPolicy = {
  checkFailure({ kind, message }) {
    if (kind === 'unmet') throw new Problem(message);
  },
  checkProjects(outcomes) {
    const mistake = outcomes.every(isNewAndEmpty)
      ? outcomes[0]
      : outcomes.find((outcome) => outcome.kind === 'empty' && outcome.isNew);
    if (mistake) throw emptyProjectProblem(mistake.record);
  },
};

/** Which outcomes stop a command. Someone is there to see it fail, so what may be a typing mistake is never recorded. */
import { type BuildPolicy, emptyProjectProblem, isNewAndEmpty } from '../indexer/outcomes.ts';
import { Problem } from '../problem.ts';

export const COMMAND_POLICY: BuildPolicy = {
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

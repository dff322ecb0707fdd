/** `npm run bench:fit -- DIR... [--indexes DIR]`: fits the weights, and judges them on each family left out in turn. */

import { groupBy } from '../src/collections.ts';
import { type Example, examplesOf, FIRST_PRIOR, PARAMETERS } from './quality/examples.ts';
import { fit, IS_FITTED, type Model, order, SHIPPED } from './quality/model.ts';
import { ndcg, setsOfCommandLine } from './quality/sets.ts';
import { heading, row } from './speed/table.ts';
import { mean } from './support/statistics.ts';

/** Within each set, and then over the sets. */
function scoreOf(examples: readonly Example[], model: Model): number {
  const scoreOne = (example: Example): number => ndcg(order(example, model), example.relevant);
  return mean([...groupBy(examples, ({ set }) => set).values()].map((own) => mean(own.map(scoreOne))));
}

const examples: Example[] = [];
for (const set of setsOfCommandLine()) examples.push(...(await examplesOf(set)));
const whole = fit(examples);
const folds = [...new Set(examples.map(({ family }) => family))].map((family) => {
  const own = examples.filter((example) => example.family === family);
  return {
    family,
    labelled: own.filter(({ isModelWritten }) => !isModelWritten),
    written: own.filter(({ isModelWritten }) => isModelWritten),
    model: fit(examples.filter((example) => example.family !== family)),
  };
});

heading('Family', 'Left out of the fit', "Left out, a model's queries", 'Fitted on all', 'Shipped weights');
for (const { family, labelled, written, model } of folds) {
  const scores = [
    scoreOf(labelled, model),
    scoreOf(written, model),
    scoreOf(labelled, whole),
    scoreOf(labelled, SHIPPED),
  ];
  row(family, ...scores.map((score) => (Number.isNaN(score) ? '' : score.toFixed(3))));
}

console.log('\nThe weights, and the change in the score of each family left out when one is switched off:');
heading('Weight', 'Fitted on all', 'Shipped', ...folds.map(({ family }) => family));
const scores = folds.map(({ labelled, model }) => scoreOf(labelled, model));
for (const [at, name] of PARAMETERS.entries()) {
  if (!IS_FITTED[at]) continue;
  const values = [whole, SHIPPED].map((model) => (at < FIRST_PRIOR ? model[at] : Math.exp(model[at])).toFixed(2));
  const changes = folds.map(({ labelled, model }, fold) => scoreOf(labelled, model.with(at, 0)) - scores[fold]);
  row(name, ...values, ...changes.map((change) => (Math.abs(change) < 0.0005 ? '' : change.toFixed(3))));
}

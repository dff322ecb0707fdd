/** The ranking's weights as one array: scoring with them, and fitting them. */

import { tally } from '../../src/collections.ts';
import { MOST_REPEATS } from '../../src/search/retrieve/candidate.ts';
import { KINDS } from '../../src/search/retrieve/query-postings.ts';
import { PRIORS, SIGNAL_WEIGHTS } from '../../src/search/weights.ts';
import { type Example, FIRST_PRIOR, PARAMETERS, PRIOR_NAMES, type Row, SIGNALS } from './examples.ts';

export type Model = Float64Array;

export const SHIPPED: Model = Float64Array.from([
  ...KINDS.flatMap((kind) => SIGNALS.map((name) => SIGNAL_WEIGHTS[name][kind])),
  ...PRIOR_NAMES.map((name) => Math.log(PRIORS[name])),
]);

/** The sets have too few such files to fit these priors, or have one project each. They keep their values. */
const FIXED =
  /^(example|generated|vendored|hidden|data|translation|agentNotes|plan|nameList|namedProject|repeatInProject)$/;
/** A signal whose weight is 0 for docs, or for code, is not measured there. */
export const IS_FITTED = PARAMETERS.map((name, at) => SHIPPED[at] !== 0 && !FIXED.test(name));
/** Where a fit starts, and is drawn back to: all signals alike and no priors, so that it knows nothing of any set. */
const NEUTRAL = SHIPPED.map((value, at) => (IS_FITTED[at] ? (at < FIRST_PRIOR ? 0.4 : 0) : value));

/** A row's chance of coming first is taken to go with this power of its score. */
const SHARPNESS = 7;
const PULL = { signals: 0.01, priors: 0.002 };
const STEPS = 60;
const FIRST_STEP_SIZE = 0.05;
const REORDER_EVERY = 15;

function sumOf({ places, values }: Row, model: Model): number {
  let sum = 1e-6;
  for (let at = 0; at < places.length && places[at] < FIRST_PRIOR; at++) sum += model[places[at]] * values[at];
  return sum;
}

function logScoreOf(row: Row, model: Model): number {
  const { places, values } = row;
  let log = Math.log(sumOf(row, model)) + row.repeats * model[row.repeatPlace];
  for (let at = places.length - 1; places[at] >= FIRST_PRIOR; at--) log += model[places[at]] * values[at];
  return log;
}

/** The rows as a search would order them. It also brings their `repeats` up to date. */
export function order({ rows }: Example, model: Model): Row[] {
  const sorted = (): Row[] =>
    rows
      .map((row) => ({ row, score: logScoreOf(row, model) }))
      .sort((a, b) => b.score - a.score)
      .map(({ row }) => row);
  for (const row of rows) row.repeats = 0;
  const seen = new Map<string, number>();
  for (const row of sorted()) {
    row.repeats = Math.min(seen.get(row.path) ?? 0, MOST_REPEATS);
    seen.set(row.path, row.repeats + 1);
  }
  return sorted();
}

/**
 * Adds the gradient of the square root of each label's chance of beating all wrong rows. Like NDCG, and unlike a log
 * likelihood, that gives up on a question whose answer is far down.
 */
function addGradient({ rows, relevant }: Example, model: Model, weight: number, gradient: Float64Array): void {
  const odds = rows.map((row) => Math.exp(SHARPNESS * logScoreOf(row, model)));
  const wrong = odds.reduce((sum, value, at) => sum + (rows[at].labels ? 0 : value), 0);
  const push = (row: Row, force: number): void => {
    const [{ places, values }, sum] = [row, sumOf(row, model)];
    for (let at = 0; at < places.length; at++) {
      gradient[places[at]] += (force * values[at]) / (places[at] < FIRST_PRIOR ? sum : 1);
    }
    gradient[row.repeatPlace] += force * row.repeats;
  };
  let against = 0;
  for (let label = 0; label < relevant.length; label++) {
    let best = -1;
    for (let at = 0; at < rows.length; at++) if ((rows[at].labels >> label) & 1 && !(odds[at] <= odds[best])) best = at;
    if (best < 0) continue;
    const chance = odds[best] / (odds[best] + wrong);
    const gain = (weight * Math.sqrt(chance)) / relevant.length;
    push(rows[best], gain * (1 - chance));
    against += gain / (odds[best] + wrong);
  }
  for (let at = 0; at < rows.length; at++) if (!rows[at].labels) push(rows[at], -against * odds[at]);
}

/** A group counts by the square root of its size, so that a large one does not decide alone. */
function weightsOf(examples: readonly Example[]): number[] {
  const groups = examples.map(
    ({ family, isModelWritten, category }) => `${family} ${isModelWritten} ${category === 'code'}`,
  );
  const sizes = new Map(tally(groups));
  // Each question has several model-written queries.
  const weights = groups.map((group, at) => (examples[at].isModelWritten ? 0.3 : 1) / Math.sqrt(sizes.get(group) ?? 1));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

/** Gradient ascent, with Adam's step sizes. Weights stay at 0 or above, which retrieval's pruning relies on. */
export function fit(examples: readonly Example[]): Model {
  const model = NEUTRAL.slice();
  const weights = weightsOf(examples);
  const [momentum, variance] = [new Float64Array(model.length), new Float64Array(model.length)];
  for (let step = 1; step <= STEPS; step++) {
    const gradient = model.map((value, at) => (NEUTRAL[at] - value) * PULL[at < FIRST_PRIOR ? 'signals' : 'priors']);
    for (const [at, example] of examples.entries()) {
      if (step % REORDER_EVERY === 1) order(example, model);
      addGradient(example, model, weights[at], gradient);
    }
    const size = FIRST_STEP_SIZE * (1 - step / (STEPS + 1));
    for (const [at, slope] of gradient.entries()) {
      if (!IS_FITTED[at]) continue;
      momentum[at] = 0.8 * momentum[at] + 0.2 * slope;
      variance[at] = 0.95 * variance[at] + 0.05 * slope ** 2;
      model[at] += (size * momentum[at]) / (1 - 0.8 ** step) / (Math.sqrt(variance[at] / (1 - 0.95 ** step)) + 1e-4);
      if (at < FIRST_PRIOR) model[at] = Math.max(0, model[at]);
    }
  }
  return model;
}

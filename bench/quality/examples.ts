/** Each query's candidates with their signals and priors, read once, so that fitting needs no index. */
import { rank } from '../../src/search/rank.ts';
import { KINDS } from '../../src/search/retrieve/query-postings.ts';
import { PRIORS, type Prior, SIGNAL_WEIGHTS, type Signal } from '../../src/search/weights.ts';
import { type Engine, locate, openEngine } from './engine.ts';
import { type LabelledQuery, type LabelledSet, type Located, meets } from './sets.ts';

/** More than a search re-ranks, since other weights would retrieve other candidates. */
const DEPTH = 40;
/** Of a larger set, an even sample of this many questions is enough. */
const MOST_QUESTIONS = 500;

export const SIGNALS = Object.keys(SIGNAL_WEIGHTS) as Signal[];
export const PRIOR_NAMES = Object.keys(PRIORS) as Prior[];

/** A model is an array of the code weights, the docs weights and the logarithms of the priors. */
export const FIRST_PRIOR = KINDS.length * SIGNALS.length;
export const PARAMETERS = [...KINDS.flatMap((kind) => SIGNALS.map((name) => `${name}.${kind}`)), ...PRIOR_NAMES];

export interface Row extends Located {
  /** Its signals and the powers of its priors that are not 0: their places in a model, and their values. */
  places: number[];
  values: number[];
  /** The place of the prior for a repeat in its file, and how many better rows that file had when last ordered. */
  repeatPlace: number;
  repeats: number;
  /** A bit for each label that it meets. */
  labels: number;
}

export interface Example extends LabelledQuery {
  set: string;
  family: string;
  /** A model wrote the query from the question. */
  isModelWritten: boolean;
  rows: Row[];
}

export async function examplesOf({ name, family, index, queries, wordings }: LabelledSet): Promise<Example[]> {
  const engine = await openEngine(index);
  const sample = queries.filter((_, at) => at % Math.ceil(queries.length / MOST_QUESTIONS) === 0);
  const written = [...wordings].flatMap(([wording, list]) => (wording.startsWith('model-') ? list : []));
  const examples: Example[] = [];
  for (const [at, question] of [...sample, ...written].entries()) {
    const { query, category, relevant } = question;
    const rows = await rowsOf(engine, question);
    examples.push({ query, category, relevant, set: name, family, isModelWritten: at >= sample.length, rows });
  }
  engine.context.view.snapshot.close();
  return examples;
}

async function rowsOf(engine: Engine, { query, relevant }: LabelledQuery): Promise<Row[]> {
  const { candidates } = await rank(engine.context, engine.scope, query, 0, DEPTH);
  return candidates.map((candidate) => {
    const { kind, signals, priors } = candidate;
    const located = locate(engine, candidate);
    const entries = [
      ...Object.entries(signals).map(([name, value]) => [PARAMETERS.indexOf(`${name}.${kind}`), value]),
      ...Object.entries(priors).map(([name, power]) => [PARAMETERS.indexOf(name), /^repeat/.test(name) ? 0 : power]),
    ].filter(([, value]) => value !== 0);
    return {
      ...located,
      places: entries.map(([place]) => place),
      values: entries.map(([, value]) => value),
      repeatPlace: PARAMETERS.indexOf(kind === 'docs' ? 'repeatInDocs' : 'repeatInCode'),
      repeats: 0,
      labels: relevant.reduce((bits, label, at) => bits | (Number(meets(located, label)) << at), 0),
    };
  });
}

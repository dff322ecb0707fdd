/** Every number that tunes the ranking. docs/ranking.md says what each is worth; the benchmark varies them. */

/** What each sort of term in a query counts for, beside a plain word. */
export const TERM_WEIGHTS = {
  everyday: 0.35,
  identifier: 1,
  part: 0.6,
  kanji: 0.3,
  kanjiPair: 1,
  katakanaPair: 0.4,
  katakanaWord: 0.8,
  mixedPair: 0.3,
  hiraganaPair: 0.1,
  projectName: 0.2,
};

export const BM25 = { k1: 1.2, b: 0.6, fileK1: 1.5, fileB: 0.6, titleBoost: 1, burstiness: 0 };

/** A passage's score is the sum of its signals, each from 0 to 1, times these weights, and then times its priors. */
export const SIGNAL_WEIGHTS = {
  passage: { docs: 1, code: 0.6 },
  coverage: { docs: 0.1, code: 0.1 },
  title: { docs: 0.15, code: 0.1 },
  trail: { docs: 0.1, code: 0 },
  definition: { docs: 0.5, code: 0.8 },
  file: { docs: 0.2, code: 0.6 },
  fileName: { docs: 0.05, code: 0.3 },
  folder: { docs: 0, code: 0.1 },
  fileTitles: { docs: 0, code: 0.15 },
  nameCoverage: { docs: 0, code: 0.1 },
  nearness: { docs: 0.2, code: 0.05 },
  neighbours: { docs: 0.1, code: 0.05 },
  titleCoverage: { docs: 0.1, code: 0.05 },
  exactName: { docs: 0.5, code: 0.3 },
};
export type Signal = keyof typeof SIGNAL_WEIGHTS;

/** Factors on a score. 1 is no effect. */
export const PRIORS = {
  docsForQuestion: 1.4,
  docsForKeywords: 1.2,
  docsForName: 1,
  test: 0.5,
  example: 0.6,
  changelog: 0.6,
  generated: 0.5,
  vendored: 0.6,
  data: 0.8,
  declarations: 0.8,
  translation: 0.6,
  linkList: 0.6,
  /** For each tenfold of a code file's size. */
  largeFile: 1.05,
  repeatInDocs: 0.95,
  repeatInCode: 0.6,
  repeatInProject: 0.95,
  namedProject: 1.6,
};
export type Prior = keyof typeof PRIORS;

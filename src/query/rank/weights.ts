/** The numbers that tune the ranking. docs/ranking.md says what each is worth; the benchmark switches them off in turn. */

/** What each sort of term in a query counts for, beside a plain word. */
export const TERM_WEIGHTS = {
  everyday: 0.5,
  part: 0.5,
  kanji: 0.3,
  kanjiPair: 1,
  katakanaPair: 0.4,
  katakanaWord: 0.8,
  mixedPair: 0.3,
  hiraganaPair: 0.1,
  projectName: 0.2,
  synonym: 0.3,
  otherLanguage: 0.2,
};

export const BM25 = {
  k1: 1.6,
  b: 0.7,
  fileK1: 1.5,
  fileB: 0.6,
  /** A term in a passage's title counts as this many in its text. */
  titleCount: 2,
  /** The power of a term's mean count, where it stands at all, that multiplies its rarity. */
  burstiness: 0.7,
  /** Docs and code each have their own rarities, blended with this many passages or files of the whole. */
  blend: 50,
};

/** A passage's score is the sum of its signals, each from 0 to 1, times these weights, and then times its priors. */
export const SIGNAL_WEIGHTS = {
  passage: { docs: 1, code: 0.4 },
  surroundings: { docs: 0.3, code: 0 },
  trail: { docs: 0.5, code: 0.2 },
  definition: { docs: 0.3, code: 0.65 },
  file: { docs: 0.15, code: 0.6 },
  fileName: { docs: 0.1, code: 0.75 },
  folder: { docs: 0, code: 0.3 },
  nameCoverage: { docs: 0.2, code: 0.25 },
  titleMatch: { docs: 0.2, code: 0.3 },
  namedTitle: { docs: 0.5, code: 0.1 },
  exactDefinition: { docs: 0.1, code: 0.1 },
  neighbours: { docs: 0.45, code: 0.15 },
  lead: { docs: 0.25, code: 0.2 },
  prose: { docs: 0.25, code: 0 },
};
export type Signal = keyof typeof SIGNAL_WEIGHTS;

/** Factors on a score. 1 is no effect. */
export const PRIORS = {
  docsForHowTo: 1.8,
  docsForQuestion: 1.4,
  docsForKeywords: 1.25,
  docsForName: 1,
  docsForMechanism: 0.9,
  docsForImplementation: 0.6,
  test: 0.5,
  example: 0.6,
  changelog: 0.6,
  generated: 0.5,
  vendored: 0.6,
  hidden: 0.6,
  data: 0.8,
  declarations: 0.8,
  translation: 0.6,
  linkList: 0.6,
  /** A later part of a long section. */
  continuation: 0.8,
  /** For each tenfold of a code file's size. */
  largeFile: 1.15,
  namedProject: 1.6,
  repeatInDocs: 0.87,
  repeatInCode: 0.4,
  repeatInProject: 0.95,
  repeatedText: 0.7,
};
export type Prior = keyof typeof PRIORS;

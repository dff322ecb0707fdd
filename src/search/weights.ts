/** The numbers that tune the ranking. `npm run bench:fit` fits the signals and priors; docs/ranking.md explains them. */

/** What each sort of term in a query counts for, beside a plain word. */
export const TERM_WEIGHTS = {
  name: 1.5,
  part: 0.5,
  kanji: 0.3,
  kanjiPair: 1,
  /** Two kanji with okurigana between them, or from two words of a compound. */
  loosePair: 0.4,
  katakanaPair: 0.3,
  katakanaWord: 1,
  mixedPair: 0.3,
  hiraganaPair: 0.1,
  projectName: 0.2,
  synonym: 0.4,
  otherLanguage: 0.3,
};

/** BM25F: a term's counts in all fields are added up before they saturate. */
export const BM25 = {
  k1: 1.3,
  b: 0.6,
  fileK1: 2.5,
  fileB: 0.7,
  /** A term in a passage's title counts as this many in its text. */
  titleCount: { docs: 2, code: 1 },
  /** And one in the headings or symbols around it. */
  trailCount: 0.7,
  /** The power of a term's mean count, where it occurs at all, that multiplies its IDF. */
  burstiness: { docs: 0.4, code: 0.6 },
  /** Docs and code each have their own IDFs, blended with this many passages or files of the whole. */
  blend: 50,
};

/** A passage's score is the sum of its signals, each from 0 to 1, times these weights, and then times its priors. */
export const SIGNAL_WEIGHTS = {
  passage: { docs: 0.7, code: 0.6 },
  surroundings: { docs: 0.15, code: 0 },
  definition: { docs: 0, code: 0.6 },
  file: { docs: 0.35, code: 0.65 },
  runnerUp: { docs: 0, code: 0.35 },
  fileName: { docs: 0.1, code: 0.85 },
  folder: { docs: 0, code: 0.5 },
  nameCoverage: { docs: 0.15, code: 0.4 },
  titleMatch: { docs: 0.35, code: 0.35 },
  namedTitle: { docs: 0.6, code: 0.45 },
  exactDefinition: { docs: 0, code: 0.2 },
  exactForms: { docs: 0.25, code: 0 },
  adjacency: { docs: 0.35, code: 0.2 },
  proximity: { docs: 0.4, code: 0.45 },
  earliness: { docs: 0.5, code: 0.5 },
  coverage: { docs: 0.4, code: 0 },
};
export type Signal = keyof typeof SIGNAL_WEIGHTS;

/** Factors on a score. 1 is no effect. */
export const PRIORS = {
  docsForQuestion: 2.5,
  docsForKeywords: 1.75,
  docsForTopic: 1.25,
  docsForDescription: 0.9,
  docsForMechanism: 0.8,
  docsForImplementation: 0.55,
  test: 0.5,
  example: 0.6,
  changelog: 0.45,
  generated: 0.5,
  vendored: 0.6,
  hidden: 0.6,
  data: 0.8,
  declarations: 0.7,
  translation: 0.6,
  agentNotes: 0.6,
  plan: 0.6,
  /** A file, or a passage of docs, that only lists the names of an API. */
  nameList: 0.4,
  /** A later part of a long section. */
  continuation: 0.88,
  /** A passage that is all links, as a table of contents is. */
  contents: 0.6,
  /** A commit's list of files, as against its message. */
  fileList: 0.2,
  /** For each halving of a docs passage's length below half of the mean. */
  stub: 0.9,
  /** For each tenfold of a code file's size. */
  largeFile: 1.1,
  /** For each doubling of the number of steps in a path. */
  depth: 0.94,
  namedProject: 2.5,
  /** For each better hit from the same file, or project. */
  repeatInDocs: 0.94,
  repeatInCode: 0.6,
  repeatInProject: 0.95,
};
export type Prior = keyof typeof PRIORS;

/** The factors on a score that come from the sort of file: docs, tests, generated code and so on. */
import type { Shard } from '../../store/shard.ts';
import type { IndexedFile, Tree } from '../../store/snapshot.ts';
import { type Purpose, purposeOf, Trait } from '../../text/file-traits.ts';
import type { Query } from '../query/parse.ts';
import { isHistory } from '../versions/version-paths.ts';
import { PRIORS, type Prior } from '../weights.ts';
import { docsPriorOf } from './docs-lean.ts';

/** How many times each prior applies. */
export type PriorPowers = Partial<Record<Prior, number>>;

/** Files with these traits are held back, unless the query asks for them. */
const HELD_BACK: [Prior, trait: number, askedFor?: RegExp][] = [
  ['test', Trait.test, /\b(tests|specs|test (case|file|suite)s?) (for|of|that)\b|のテスト(コード|ケース)/i],
  ['example', Trait.example, /\b(examples?|samples?|demos?|benchmarks?)\b|サンプル/i],
  [
    'changelog',
    Trait.changelog,
    /\b(change ?log|release notes?|(which|what) (version|release)|v?\d+\.\d+\.\d+)\b|変更履歴|リリースノート/i,
  ],
  ['generated', Trait.generated],
  ['vendored', Trait.vendored],
  ['hidden', Trait.dotFolder, /\b(ci|workflows?|github|gitlab)\b/i],
  ['data', Trait.data],
  ['declarations', Trait.declarations],
];

/** Where the subject is testing, a file that is named like a test may well be the answer. */
const ABOUT_TESTS = /\btests?\b|テスト/i;

/** So are files with these purposes. */
const PURPOSE_ASKED_FOR: Record<Purpose, RegExp> = {
  agentNotes:
    /\bagents?\.md|^agents$|\b(claude|codex|copilot|gemini|cursor ?rules|skills?|conventions?|guidelines?|instructions|(ai|coding) (agent|assistant)s?)\b|エージェント|規約/i,
  plan: /\b(road ?maps?|to-?dos?|plan(s|ned|ning)?|backlog|tasks\.md|milestones?|future|upcoming)\b|ロードマップ|計画|予定|今後/i,
  nameList: /\b(llms|public ?api|api (surface|dump|report)|(un)?shipped|exported (names|symbols))\b/i,
};

/** The size, in tokens, at which a code file's size neither helps nor hurts. */
const USUAL_FILE_TOKENS = 1000;

/** How likely a file is to answer one query, whatever words it has. */
export class FilePriors {
  private readonly logLargeFile = Math.log(PRIORS.largeFile);
  private readonly factors = new Map<number, number>();
  private readonly docsPrior: Prior | undefined;

  constructor(private readonly query: Query) {
    this.docsPrior = docsPriorOf(query);
  }

  computePowers({
    project,
    file,
    shard,
    slot,
  }: Pick<IndexedFile, 'project' | 'shard' | 'slot'> & { file: number }): PriorPowers {
    const traits = shard.traits(slot);
    const powers = this.powersOfTraits(traits);
    const purpose = this.heldBackPurpose(project, file);
    if (purpose) powers[purpose] = 1;
    powers.largeFile = logSize(traits, shard.column('fileLengths')[slot]);
    powers.namedProject = Number(this.query.projects.includes(project));
    return powers;
  }

  /** The product of `computePowers` but for the file's purpose, quickly enough to ask for every file. */
  computeFactor(project: Tree, traits: number, tokens: number): number {
    let factor = this.factors.get(traits);
    if (factor === undefined) {
      factor = productOf(this.powersOfTraits(traits));
      this.factors.set(traits, factor);
    }
    return (
      factor *
      Math.exp(this.logLargeFile * logSize(traits, tokens)) *
      (this.query.projects.includes(project) ? PRIORS.namedProject : 1)
    );
  }

  /** The rest of that product. It reads the path, but is at most 1, so only a file that may be a hit needs it. */
  computePurposeFactor(project: Tree, file: number): number {
    const purpose = this.heldBackPurpose(project, file);
    return purpose ? PRIORS[purpose] : 1;
  }

  isAskedFor(purpose: Purpose): boolean {
    return PURPOSE_ASKED_FOR[purpose].test(this.query.text);
  }

  private heldBackPurpose(project: Tree, file: number): Purpose | undefined {
    const purpose = purposeOf(project.files[file - project.firstFile]);
    return purpose && !this.isAskedFor(purpose) ? purpose : undefined;
  }

  private powersOfTraits(traits: number): PriorPowers {
    const { text, isJapanese } = this.query;
    const powers: PriorPowers = {};
    for (const [prior, trait, askedFor] of HELD_BACK) if (traits & trait && !askedFor?.test(text)) powers[prior] = 1;
    if (powers.test && ABOUT_TESTS.test(text)) powers.test = 0.5;
    if (traits & Trait.foreignEdition || (traits & Trait.japaneseEdition && !isJapanese)) powers.translation = 1;
    if (traits & Trait.docs && this.docsPrior) powers[this.docsPrior] = 1;
    return powers;
  }
}

/** Whether a passage is of the list of files with which a commit's text ends. */
export function isFileList(project: Tree, shard: Shard, slot: number, passage: number): boolean {
  if (!isHistory(project)) return false;
  const linesToEnd = shard.column('fileLines')[slot + 1] - shard.column('passageLines')[passage];
  return linesToEnd <= (shard.details(slot).commit?.files.length ?? 0);
}

function logSize(traits: number, tokens: number): number {
  return traits & Trait.docs ? 0 : Math.log10((tokens + 1) / USUAL_FILE_TOKENS);
}

export function productOf(powers: PriorPowers): number {
  return Object.entries(powers).reduce((factor, [prior, power]) => factor * PRIORS[prior as Prior] ** power, 1);
}

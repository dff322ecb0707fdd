/** One caller's access to an index: which projects it may see, how long its replies may be, and where its calls are logged. */
import { DEFAULT_REPLY_BYTES, SEARCH_TIME_MS } from '../limits.ts';
import { Pacer } from '../pacer.ts';
import { catchProblem } from '../problem.ts';
import { Searcher } from '../search/searcher.ts';
import type { MemoryTree, Snapshot } from '../store/snapshot.ts';
import { ProjectStates } from './project-states.ts';
import type { Advice } from './render/advice.ts';
import { refuse } from './render/refusal-words.ts';
import type { LookupRefusal } from './reply/refusal.ts';
import type { FileSpan, PartName } from './reply/remark.ts';
import type { ServedIndex } from './served-index.ts';

/** One line of the call log. */
export interface CallRecord {
  /** Over HTTP, the name of the variable that holds the caller's token. */
  caller?: string;
  /** Or the subject of a signed-in user's token. */
  subject?: string;
  tool: string;
  /** Absent if they were refused, since they may then be of any size. */
  arguments?: object;
  served: FileSpan[];
  error?: string;
  /** Of a batch, the parts that got no answer. */
  failed?: (PartName & { error: string })[];
}

interface AccessSettings {
  /** Only these projects. Default: all. */
  projects?: readonly string[];
  /** Overrides the setting that the index records. */
  maxReplyBytes?: number;
  /** Told of each call before its reply leaves. If it throws, the reply is withheld. */
  log?: (record: CallRecord) => void;
}

/** An index as one caller may use it. */
export class IndexAccess {
  constructor(
    readonly index: ServedIndex,
    readonly settings: AccessSettings = {},
  ) {}

  private get allowedNames(): string[] | undefined {
    return this.settings.projects?.map((name) => name.normalize('NFC'));
  }

  /** The projects that the caller may see, or will once the index is built. It never waits or fails. */
  projectNames(): readonly string[] {
    const allowed = this.allowedNames;
    const wanted = allowed && new Set(allowed);
    // The server starts even on an unreadable index, and each call names the cause.
    const names = catchProblem(
      () => this.index.projectNames(),
      () => [],
    );
    return names?.filter((name) => wanted?.has(name) ?? true) ?? allowed ?? this.index.expectedProjects;
  }

  /** The visible projects whose docs are mostly Japanese. */
  japaneseProjectNames(): readonly string[] {
    const names = new Set(this.projectNames());
    const summaries = names.size > 0 ? (this.index.reader.summaries() ?? []) : [];
    return summaries.filter(({ name, japaneseDocs }) => japaneseDocs && names.has(name)).map(({ name }) => name);
  }

  /** Runs `work` against one snapshot. */
  withCall<T>(signal: AbortSignal | undefined, work: (call: Call) => Promise<T>): Promise<T> {
    return this.index.use(this.allowedNames, ({ snapshot, sources, advice }) => {
      const maxReplyBytes = this.settings.maxReplyBytes ?? snapshot.manifest.maxReplyBytes ?? DEFAULT_REPLY_BYTES;
      const startedAt = performance.now();
      const callOn = (seen: Snapshot): Call => {
        const pacer = this.pacerFor(signal);
        const searcher = new Searcher(seen, pacer, this.settings.projects);
        const states = new ProjectStates(searcher, sources);
        const mount: Call['mount'] = (trees) => callOn(seen.mount(trees));
        const wholeIndex = (): Searcher => new Searcher(snapshot, pacer);
        const afresh = (): Call => callOn(seen);
        return { signal, startedAt, searcher, pacer, maxReplyBytes, advice, states, mount, afresh, wholeIndex };
      };
      const call = callOn(snapshot);
      if (call.searcher.projects.length === 0) throw refuse(this.whyNoProject());
      return work(call);
    });
  }

  record(record: CallRecord): void {
    this.settings.log?.(record);
  }

  protected whyNoProject(): LookupRefusal {
    return { kind: this.settings.projects ? 'no visible project' : 'empty index' };
  }

  protected pacerFor(signal: AbortSignal | undefined): Pacer {
    return new Pacer(signal, SEARCH_TIME_MS);
  }
}

/** All that one tool call runs against. */
export interface Call {
  signal?: AbortSignal;
  /** As `performance.now` counts. */
  startedAt: number;
  searcher: Searcher;
  maxReplyBytes: number;
  pacer: Pacer;
  states: ProjectStates;
  advice: Advice;
  /** The same call with these trees too. Its time for searching starts again. */
  mount(trees: readonly MemoryTree[]): Call;
  /** The same call for the next part of a batch. Its time for searching starts again. */
  afresh(): Call;
  /** Every project, whatever the caller may see. It is only for deciding what to withhold: no reply may draw on it. */
  wholeIndex(): Searcher;
}

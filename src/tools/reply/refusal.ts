/** Why a call gets no answer. To add a refusal, add a variant here and its words in `render/refusal-words.ts`. */
import type { PastRefusal } from '../../past/past-refusal.ts';
import type { PatternError, UnreadFile } from '../../search/searcher.ts';
import type { Tree } from '../../store/snapshot.ts';
import type { NestedSection, Section } from '../../text/section.ts';
import type { SearchMode } from '../arguments.ts';
import type { WatchReport } from '../project-states.ts';
import type { Advice } from '../render/advice.ts';
import type { DependencyRefusal } from './dependency-reply.ts';
import type { InstalledRefusal } from './installed-reply.ts';
import type { ProjectGlob } from './remark.ts';

export type CallRefusal = UsageRefusal | LookupRefusal;

/** The arguments are at fault. The command line exits with its code for wrong usage. */
export type UsageRefusal =
  | { kind: 'invalid arguments'; faults: ArgumentFault[] }
  | { kind: 'context when ranked' }
  | { kind: 'context without lines' }
  | { kind: 'nothing to explain' }
  | { kind: 'query of several lines'; mode: SearchMode }
  | { kind: 'usages without a name' }
  | { kind: 'too many parts'; count: number; what: 'paths' | 'sections' | 'names' }
  | { kind: 'regex too large' }
  | { kind: 'invalid regex'; syntax: NonNullable<PatternError['syntax']> }
  | { kind: 'unpaired bracket'; open: string; close: string }
  | { kind: 'section without a file' }
  | { kind: 'start past the end'; lineCount: number }
  | { kind: 'end before start' }
  | { kind: 'column past the end'; characterCount: number };

export type ArgumentFault =
  | { kind: 'unknown'; name: string; known: string[] }
  /** The requirement is the message of the argument's schema. */
  | { kind: 'invalid'; name: string; requirement: string };

/** A tag or branch can be stored as a version. Any other commit can only be read from git. */
export type MissingRef = { kind: 'name'; name: string } | { kind: 'commit' };

/** The index does not have what the call asks for. */
export type LookupRefusal =
  | { kind: 'past'; project: string; refusal: PastRefusal }
  | { kind: 'no index'; advice: Advice }
  | { kind: 'being built'; progress: WatchReport['progress'] }
  | { kind: 'cannot be built'; cause?: string; unreachable: string[] }
  | { kind: 'being repaired' }
  | { kind: 'empty index' }
  | { kind: 'no visible project' }
  | { kind: 'no project for user' }
  | { kind: 'unread file'; file: UnreadFile }
  | { kind: 'unread files'; files: UnreadFile[] }
  | ({ kind: 'glob fits only projects' } & ProjectGlob)
  | { kind: 'glob matches nothing'; matchesDeeper: boolean }
  | { kind: 'misspelled path'; suggestions: string[]; matchesDeeper: boolean }
  | { kind: 'no such path'; project?: string; projects: string[]; matchesDeeper: boolean }
  | { kind: 'section of several files'; paths: string[] }
  | { kind: 'section in no file'; timedOut: boolean }
  | { kind: 'no sections' }
  | { kind: 'section not in incomplete outline' }
  | { kind: 'no such section'; near: Section[]; sections: NestedSection[] }
  | { kind: 'outside git'; project: string }
  | { kind: 'history not indexed'; project: Tree; advice: Advice }
  | { kind: 'no such commit'; history: Tree; advice: Advice }
  /** `missing` is the version that a setting could add. */
  | { kind: 'no such version'; project: Tree; known: string[]; missing?: MissingRef; advice: Advice }
  | { kind: 'comparison searched' }
  | { kind: 'in neither version'; comparison: string }
  | { kind: 'comparison timed out'; comparison: string }
  | { kind: 'not comparable' }
  | DependencyRefusal
  | { kind: 'installed'; project: string; refusal: InstalledRefusal }
  | { kind: 'no such resource'; uriStart: string }
  | { kind: 'not completable'; uriTemplate: string }
  | { kind: 'completion too long' };

import type { Wanted } from '../indexer/project-specs.ts';
import type { IndexLocation } from '../store/location.ts';

/** How often the keeper's process reports, even when nothing happens. */
export const HEARTBEAT_MS = 2000;

/** A config is named, not given, since it is read again for each scan. */
export interface Assignment {
  location: IndexLocation;
  wanted: { configFile: string } | Exclude<Wanted, { config: unknown }>;
}

export interface KeeperRequest {
  number: number;
  /** `report` only asks for the state, once the keeper has had a look at what is quick to look at. */
  task: 'report' | 'scan' | 'mend';
}

export interface KeeperState {
  /** The number of the last request that this state takes into account. */
  answers: number;
  /** Since when there may be changes that the index lacks. */
  behindSince?: number;
  /** When the last scan that succeeded began. */
  agreedAt: number;
  progress?: Progress;
  /** Why the last scan or build failed, with no absolute path. */
  failure?: string;
}

export type Progress = { filesRead: number; filesToRead: number } | 'waiting for another build';

import { join } from 'node:path';
import envPaths from 'env-paths';

const folders = (): { cache: string; data: string } => envPaths('project-index', { suffix: '' });

/** Holds one folder for each index that `serve DIR...` keeps. */
export const cacheFolder = (): string => folders().cache;
/** Holds a bare clone of each URL that has been built. They are not masked, so they never lie beside an index. */
export const clonesFolder = (): string => join(cacheFolder(), 'clones');
/** Holds the configs and indexes that `setup` makes. */
export const dataFolder = (): string => folders().data;

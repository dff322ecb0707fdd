import envPaths from 'env-paths';

const folders = envPaths('project-index', { suffix: '' });

/** Holds one folder for each index that `serve DIR...` keeps. */
export const CACHE_FOLDER = folders.cache;
/** Holds the configs and indexes that `setup` makes. */
export const DATA_FOLDER = folders.data;

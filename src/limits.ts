/** The limits on calls, files and indexes, and the defaults of those that can be set. */

const MIB = 1024 * 1024;

export const MAX_MESSAGE_BYTES = MIB;
export const MAX_ARGUMENT_CHARS = 1000;
/** The paths or names of one call. */
export const MAX_PARTS = 10;
export const MAX_PAGE_SIZE = 50;
export const MAX_LISTED_FILES = 200;
export const MAX_CONTEXT_LINES = 10;
/** A search stops counting its total at this many lines. */
export const MAX_TOTAL_LINES = 10_000;
export const MAX_PASSAGE_LINES = 80;
/** The most sections kept for one file. Every call on a file holds its outline in memory. */
export const MAX_SECTIONS = 50_000;
export const SEARCH_TIME_MS = 2000;
/** For a call that reads a repository. */
export const PAST_TIME_MS = 15_000;
/** The part of that time in which it may mount files, since it must then search them. */
export const MOUNT_TIME_MS = PAST_TIME_MS - SEARCH_TIME_MS;
/** The most that one call mounts, of all the trees that it names. */
export const MAX_MOUNTED_FILES = 30_000;
export const MAX_MOUNTED_BYTES = 48 * MIB;
/** The most of one commit that one call shows the patch of. Both sides of a file count towards the bytes. */
export const MAX_PATCH_FILES = 300;
export const MAX_PATCH_BYTES = 8 * MIB;
/** What a usages search may spend besides, to work out what its lines refer to: in time, and in text that is parsed. */
export const RESOLVE_TIME_MS = 4000;
export const MAX_RESOLVED_CHARS = 4_000_000;
/** What a read may spend on working out what a definition uses, and the most lines that it does so for. */
export const USES_TIME_MS = 1500;
export const MAX_USES_LINES = 300;
export const MAX_REGEX_STEPS = 5000;
/** Passages that one ranked search keeps. It bounds the memory of a deep page, or of a phrase of common words. */
export const MAX_CANDIDATES = 20_000;

/** A longer line of a hit is shortened. Under `least`, a piece of a line says too little to be worth its tokens. */
export const EXCERPT_LINE_BYTES = { ranked: 200, exact: 240, least: 60 };
/** The best ranked hit is shown whole up to about this size. */
export const WHOLE_HIT_TOKENS = 600;

export const DEFAULT_RANKED_HITS = 6;
export const DEFAULT_MATCHING_LINES = 25;
/** With no `limit`, a page grows by up to this share if that makes it the last. */
export const SMALL_REMAINDER = 0.4;
export const DEFAULT_REPLY_BYTES = 10_000;
export const DEFAULT_FILE_BYTES = 2 * MIB;
export const DEFAULT_DOCUMENT_BYTES = 32 * MIB;

/** Room for a long path, a line of text and the remarks. */
export const MIN_REPLY_BYTES = 1000;
/** A file's text must fit in one JavaScript string. */
export const MAX_FILE_BYTES = 256 * MIB;

/** These count all the projects of one index. Past them, a search takes too long and a build too much memory. */
export const MAX_INDEX_FILES = 1_500_000;
export const MAX_INDEX_BYTES = 16e9;

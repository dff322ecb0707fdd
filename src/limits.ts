const MIB = 1024 * 1024;

export const MAX_MESSAGE_BYTES = MIB;
export const MAX_ARGUMENT_CHARS = 1000;
export const MAX_PAGE_SIZE = 50;
export const MAX_PASSAGE_LINES = 80;
export const SEARCH_TIME_MS = 2000;

export const DEFAULT_RANKED_HITS = 6;
export const DEFAULT_MATCHING_LINES = 25;
export const DEFAULT_REPLY_BYTES = 10_000;
export const DEFAULT_FILE_BYTES = 2 * MIB;
export const DEFAULT_DOCUMENT_BYTES = 32 * MIB;

/** Room for a long path, a line of text and the remarks. */
export const MIN_REPLY_BYTES = 1000;
/** A file's text must fit in one JavaScript string. */
export const MAX_FILE_BYTES = 256 * MIB;

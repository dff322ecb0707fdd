/** Whether file names on this platform ignore letter case. Where they do, a rule that keeps files out must too. */
export const NAMES_IGNORE_CASE = process.platform === 'win32' || process.platform === 'darwin';

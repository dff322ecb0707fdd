export const FORMAT_NAME = 'project-index';
/** The format that a build writes, and the newest that is read. */
export const FORMAT_VERSION = 2;

const SIGNATURE = new RegExp(`^\\s*\\{\\s*"format":\\s*"${FORMAT_NAME}"`);

/** Whether this is a manifest of ours, of any version, even one that is cut short. */
export function looksLikeManifest(text: string): boolean {
  return SIGNATURE.test(text.slice(0, 100));
}

export const FORMAT_NAME = 'project-index';
export const FORMAT_VERSION = 1;

const SIGNATURE = new RegExp(`^\\s*\\{\\s*"format":\\s*"${FORMAT_NAME}"`);

/** Whether this is a manifest of ours, of any version, even one that is cut short. */
export function looksLikeManifest(text: string): boolean {
  return SIGNATURE.test(text.slice(0, 100));
}

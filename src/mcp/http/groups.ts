/** Works out which projects a signed-in user may see, from the groups in their token. */

import type { OAuthSettings } from '../../config/config-schema.ts';
import { valueAt } from '../../json.ts';
import { escapeRegExp } from '../../text/escapes.ts';

const ANY_USER = '*';

/** The patterns of project names that these claims open. */
export function grantedPatterns({ groups, groupsClaim }: OAuthSettings, claims: object): string[] {
  // A claim's own name may have dots, as a URL does.
  const claim = Object.hasOwn(claims, groupsClaim) ? [groupsClaim] : groupsClaim.split('.');
  const values = [valueAt(claims, ...claim)].flat();
  const held = new Set(values.flatMap((value) => (typeof value === 'string' ? value.normalize('NFC') : [])));
  return Object.entries(groups).flatMap(([group, patterns]) =>
    group === ANY_USER || held.has(group.normalize('NFC')) ? patterns : [],
  );
}

/** Only `*` is special, so that no other mark in a name can open more than was meant. */
export function projectMatcher(patterns: readonly string[]): (name: string) => boolean {
  const sources = patterns.map((pattern) => pattern.normalize('NFC').split(/\*+/).map(escapeRegExp).join('.*'));
  const expression = new RegExp(`^(?:${sources.join('|')})$`);
  return (name) => sources.length > 0 && expression.test(name);
}

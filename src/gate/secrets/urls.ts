// Finds the secrets in URLs.
import { isRandom } from './randomness.ts';
import { matchAt, type Span } from './span.ts';
import { isPlaceholder, isStandIn } from './values.ts';

/** Each pattern starts right after `://` and ends with the secret, its one group. */
const URL_RULES: readonly (readonly [rule: string, pattern: RegExp])[] = [
  // The password runs to the last @, since people leave one unescaped. Digits and a slash are a port and a path.
  ['url-password', /[^\s/:"'<>[]{0,128}:(?!\d+[/?#,;])([^\s"'`<>/]{1,256}|[\w+/=]{1,256})(?=@[\w[${<%])/y],
  ['url-token', /([A-Za-z\d]{32,256})(?=(?::x-oauth-basic|:)?@)/y],
  ['slack', /hooks\.slack\.com\/(?:services|workflows|triggers)\/T\w{1,40}\/([\w/]{20,200})/y],
  ['discord', /discord(?:app)?\.com\/api\/webhooks\/\d{1,30}\/([\w-]{30,200})/y],
  ['teams', /[\w-]{1,63}\.webhook\.office\.com\/webhookb2\/([\w@/-]{60,400})/y],
  ['telegram', /api\.telegram\.org\/bot\d{1,20}:([\w-]{30,60})/y],
];

/** These are secrets only if they look random: a user's name, a webhook's last part, and a signature or a code. */
const RANDOM_PARTS: readonly (readonly [rule: string, pattern: RegExp])[] = [
  ['url-token', /([\w+/=-]{20,256})(?=(?::x-oauth-basic|:)?@)/y],
  [
    'webhook',
    /[^\s"'<>?]{0,200}?(?:\b|web)hooks?[./](?:[^\s"'<>?]{0,200}?\/)??(?![\da-f]{40}\b)((?=[\w+=-]{0,60}[A-Z\d])[\w+=-]{20,200}[\w/+=-]{0,200})/y,
  ],
  [
    'signed-url',
    /[^\s"'<>?]{1,400}\?(?:[^\s"'<>&]{1,200}&){0,12}?(?:amp;)?(?:[\w-]{0,20}sig(?:nature)?|code|app_?id)=([\w%+/=-]{20,400})/iy,
  ],
];

const STANDS_FOR_A_PASSWORD = /^(?:my|db)?[_-]?(?:pass(?:word|wd)?|pwd?|token|secret)$/i;

/** Finds passwords in URLs, and the URLs that are a secret themselves, given where each `://` starts. */
export function findUrlSecrets(text: string, starts: readonly number[]): Span[] {
  const spans: Span[] = [];
  for (const at of starts) {
    for (const [rule, pattern] of URL_RULES) {
      const value = matchAt(pattern, text, at + 3)?.[1];
      if (value === undefined || isPlaceholder(value) || isStandIn(value) || STANDS_FOR_A_PASSWORD.test(value))
        continue;
      spans.push({ start: pattern.lastIndex - value.length, end: pattern.lastIndex, rule });
    }
    for (const [rule, pattern] of RANDOM_PARTS) {
      const value = matchAt(pattern, text, at + 3)?.[1];
      if (value && isRandom(value))
        spans.push({ start: pattern.lastIndex - value.length, end: pattern.lastIndex, rule });
    }
  }
  return spans;
}

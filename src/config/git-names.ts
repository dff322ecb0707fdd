/** Refs and URLs as the user gives them. Neither may reach git as an option or a command. */
import { hasControls } from '../text/printable.ts';

export const URL_PROTOCOLS = ['https', 'http', 'ssh', 'git', 'file'];
export const MAX_HISTORY = 100_000;

const TOKEN_LIKE = /^(gh[a-z]_|github_pat_|glpat-)|^(?=.*\d)[\w=+-]{16,}$|^[\w=+-]{32,}$/;

/** Also for a glob of refs. */
export function refProblem(ref: string): string | undefined {
  if (ref.startsWith('-')) return 'looks like an option';
  const isName = ref !== '' && !hasControls(ref) && !/[ :\\]|\.\.|@\{/.test(ref);
  return isName ? undefined : 'is not the name of a branch, tag or commit';
}

/** The words do not repeat the URL, which may hold a secret. */
export function urlProblem(url: string): string | undefined {
  const [, scheme, user = '', host] = /^(?:([^/]*):\/\/)?(?:([^/]*)@)?([^/:]*)/.exec(url) ?? [];
  const hasToken = /^https?$/i.test(scheme ?? '') && (TOKEN_LIKE.test(user) || /[?#]/.test(url));
  // A `/` in a password puts the `@` after what looks like a host and a port.
  if (/:|%3a/i.test(user) || hasToken || /:\/\/[^/@[]*:(?!\d*\/)[^@]*@/.test(url)) {
    return "has a password or a token in it, which the index would record. Leave that to git's credential helper or an SSH key";
  }
  if ([url, user, host].some((part) => part.startsWith('-'))) return 'looks like an option';
  if (hasControls(url) || !URL_PROTOCOLS.includes(scheme ?? 'ssh')) {
    return `is not one of ${URL_PROTOCOLS.map((name) => `${name}://`).join(', ')} or user@host:path`;
  }
  return undefined;
}

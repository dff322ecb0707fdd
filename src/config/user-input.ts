/**
 * Checks and normalises what a user writes for a project, in a config or on the command line: its name, root, refs and
 * URL.
 */
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { isGitUrl } from '../store/tree-facts.ts';
import { hasControls } from '../text/printable.ts';

const MAX_NAME_CHARS = 100;
export const URL_PROTOCOLS = ['https', 'http', 'ssh', 'git', 'file'];

const TOKEN_LIKE = /^(gh[a-z]_|github_pat_|glpat-)|^(?=.*\d)[\w=+-]{16,}$|^[\w=+-]{32,}$/;

/** A name opens every path and every hit, so it must not look like a path, a line number or a remark. */
export function nameProblem(name: string): string | undefined {
  if (name.trim() !== name || /^\.{0,2}$/.test(name)) return 'is empty, only dots, or has a space at one end';
  if (/[/\\:]/.test(name) || hasControls(name)) return 'has one of / \\ : or a control character';
  if (name.startsWith('[')) return 'starts with [';
  return name.length > MAX_NAME_CHARS ? `is longer than ${MAX_NAME_CHARS} characters` : undefined;
}

export function defaultName(root: string, nameOf: (path: string) => string = basename): string {
  const last = isGitUrl(root) ? root.replace(/\/+$/, '').replace(/.*[/:]/, '') : nameOf(root);
  // Git's own folder is named after its checkout, and `plug.git` is `plug`.
  const name = last === '.git' ? nameOf(root.replace(/[\\/]+\.git[\\/]*$/, '')) : last.replace(/\.git$/, '');
  return name.normalize('NFC').replace(/^\[(.*?)\]/, '($1)');
}

/** Checks a ref, or a glob of refs. It must never reach git as an option. */
export function refProblem(ref: string): string | undefined {
  if (ref.startsWith('-')) return 'looks like an option';
  const isName = ref !== '' && !hasControls(ref) && !/[ :\\]|\.\.|@\{/.test(ref);
  return isName ? undefined : 'is not the name of a branch, tag or commit';
}

/** A URL must never reach git as an option or a command. The result does not repeat it, since it may hold a secret. */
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

/** Keys and tokens travel to and from such a URL. The result does not repeat it, since it may hold a secret. */
export function signInUrlProblem(given: string): string | undefined {
  if (!/^https?:\/\/[!#-[\]-~]+$/i.test(given) || !URL.canParse(given)) {
    return 'is not a whole one in ASCII, such as https://login.example.com';
  }
  const { username, password } = new URL(given);
  if (username || password) return 'has a user name or a password in it';
  return isSafeForSecrets(given) ? undefined : 'must start with https://, except on loopback';
}

/** Whether what is sent to a URL is encrypted, or stays on this machine. */
export function isSafeForSecrets(url: string): boolean {
  const { protocol, hostname } = new URL(url);
  return protocol === 'https:' || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** A root as people write it, on any platform: with backslashes, a trailing slash, or `~`. A URL stays as it is. */
export function resolveRoot(root: string, base: string): string {
  if (isGitUrl(root)) return root;
  // cmd.exe and Windows PowerShell 5.1 turn the end of "C:\my dir\" into a quotation mark.
  const tidy = root
    .replace(/"$/, '')
    .replaceAll('\\', '/')
    .replace(/^~(?=\/|$)/, homedir);
  const [asWritten, asMeant] = [resolve(base, root), resolve(base, tidy)];
  // The disk is asked only where the two differ, since a share may hang.
  return asWritten !== asMeant && existsSync(asWritten) ? asWritten : asMeant;
}

/** The same for all the ways to write one root. */
export function identifyRoot(root: string): string {
  if (isGitUrl(root)) return root.replace(/(\.git)?\/*$/, '');
  const real = resolve(resolveLinks(root));
  return process.platform === 'win32' ? real.toLowerCase() : real;
}

/** The real path of a root, or the root as given if it cannot be reached. */
export function resolveLinks(root: string): string {
  try {
    return realpathSync.native(root);
  } catch {
    return root;
  }
}

/** The rules that need only a path and a size: the user's globs, and the names and formats that are not served. */

import { DEFAULT_DOCUMENT_BYTES, DEFAULT_FILE_BYTES } from '../limits.ts';
import type { Rules } from '../store/rules.ts';
import { fileTypeOf } from '../text/file-types.ts';
import { fileName } from '../text/paths.ts';
import { hasControls } from '../text/printable.ts';
import { isDocument, oldFormatAdvice } from './documents/formats.ts';
import { Glob, tidyGlob } from './globs.ts';
import type { FileRefusal } from './listing.ts';

// These patterns are tried on names in lower case, or else ignore case themselves.
const NEVER_ENTERED = /^(\.git|\.hg|\.svn|node_modules)$/i;
/** A glob for installed packages, which a build does not list. */
const PACKAGES = /^@deps\/|(^|\/)(node_modules|vendor|\.?venv)\//;

const SENSITIVE_NAMES = [
  /^\.env([._-].*|rc)?$|\.env$|^\.dev\.vars$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)|^ssh_host_.*_key$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx?|gpg|ovpn|publishsettings)$/,
  /^[._](npmrc|yarnrc\.yml|netrc|pypirc|pgpass|htpasswd|htdigest|git-credentials|dockercfg|s3cfg|boto|vault-token|my\.cnf)$/,
  /\.tfstate$|\.tfstate\.|\.tfvars(\.json)?$/,
  /^(\.?credentials|client_secret.*|service[-_]?account.*key.*|\.?secrets)\.(json|ya?ml|toml|xml|ini|csv)$/,
  /^(credentials|kubeconfig|pgpass\.conf|shadow)$|\.kubeconfig$/,
  /^\.\w*_history$/,
];
const SENSITIVE_NAME = new RegExp(SENSITIVE_NAMES.map(({ source }) => source).join('|'));
const SENSITIVE_FOLDERS = /(^|\/)\.(ssh|aws|azure|gnupg|kube)\/|(^|\/)\.docker\/config\.json$/;
const TEMPLATE = /\.(example|sample|template|dist|defaults?)(\.env)?$|^(example|sample)\.env$/;
const BACKUP_SUFFIX = /(\.(bak|backup|old|orig|save)|~)$/;

export function sizeLimitOf(path: string, { maxDocumentBytes, maxFileBytes }: Rules): number {
  return isDocument(path) ? (maxDocumentBytes ?? DEFAULT_DOCUMENT_BYTES) : (maxFileBytes ?? DEFAULT_FILE_BYTES);
}

/** Whether what the rules admit depends on which names exist, as it does with brackets. See `Glob.narrow`. */
export function hasBracketGlobs({ include, allow }: Rules): boolean {
  return [...include, ...allow].some((glob) => glob.includes('['));
}

/** A project's rules, compiled. They look at no disk, and so hold even for a root that cannot be read. */
export class PathRules {
  private readonly include: Glob[];
  private readonly exclude: Glob[];
  private readonly allow: Glob[];
  private readonly encodings: [Glob, string][];

  /** `paths` are the project's files and folders, which decide how brackets are read. Without them, it admits more. */
  constructor(
    private readonly rules: Rules,
    paths?: readonly string[],
  ) {
    this.include = rules.include.map((glob) => Glob.narrow(glob, paths));
    this.exclude = rules.exclude.map((glob) => Glob.wide(glob));
    this.allow = rules.allow.map((glob) => Glob.narrow(glob, paths));
    const encodings = typeof rules.encoding === 'object' ? Object.entries(rules.encoding) : [];
    this.encodings = encodings.map(([glob, label]) => [Glob.wide(glob), label]);
  }

  /** Every rule on a file's whole path, for a caller that has not come down to it folder by folder. */
  pathRefusal(path: string): FileRefusal | undefined {
    if (hasControls(path) || path.includes('\\') || hasEmptyOrDotStep(path)) return { reason: 'bad name' };
    return (
      this.exclusionRefusal(path) ??
      (path.split('/').some(isNeverEntered) ? { reason: 'never indexed' } : this.fileRefusal(path))
    );
  }

  /** The rules on a file's path, for one that needs no check of its form, such as a path in an index. */
  storedRefusal(path: string): FileRefusal | undefined {
    return this.exclusionRefusal(path) ?? this.fileRefusal(path);
  }

  /** The rules for files and folders alike. The folders above it are taken to have passed. */
  entryRefusal(path: string): FileRefusal | undefined {
    const name = fileName(path);
    if (hasControls(name) || name.includes('\\')) {
      return { reason: 'bad name', detail: 'it has a control character or a backslash' };
    }
    return this.exclusionRefusal(path) ?? (isNeverEntered(name) ? { reason: 'never indexed' } : undefined);
  }

  private exclusionRefusal(path: string): FileRefusal | undefined {
    // Every glob is tried, so that none is later reported as matching nothing.
    const [glob] = this.exclude.filter((glob) => glob.covers(path));
    return glob && { reason: 'excluded', detail: `"${glob.source}"` };
  }

  folderRefusal(path: string): FileRefusal | undefined {
    const isReached = this.include.length === 0 || this.include.some((glob) => glob.mayReachInto(path));
    return isReached ? undefined : { reason: 'not included' };
  }

  fileRefusal(path: string): FileRefusal | undefined {
    if (this.include.length > 0 && this.include.filter((glob) => glob.covers(path)).length === 0) {
      return { reason: 'not included' };
    }
    if (hasSensitiveName(path) && !this.allow.some((glob) => glob.covers(path))) return { reason: 'sensitive name' };
    const name = fileName(path);
    if (isOfficeLock(name)) return { reason: 'never indexed' };
    const advice = oldFormatAdvice(path);
    if (advice) return { reason: 'old-format', detail: advice };
    return fileTypeOf(path).kind === 'binary' ? { reason: 'binary' } : undefined;
  }

  sizeRefusal(path: string, size: number): FileRefusal | undefined {
    const limit = sizeLimitOf(path, this.rules);
    return size > limit ? { reason: 'too large', detail: `${size} bytes, over ${limit}` } : undefined;
  }

  /** A glob in the config outranks what git's attributes declare, and that outranks a setting for the whole project. */
  encodingOf(path: string, declared?: string): string | undefined {
    const { encoding } = this.rules;
    if (typeof encoding === 'string') return declared ?? encoding;
    return this.encodings.find(([glob]) => glob.covers(path))?.[1] ?? declared;
  }

  /** A sentence for each glob that has covered no path, and so is probably mistyped. */
  unusedGlobs(key: 'include' | 'exclude'): string[] {
    return this[key]
      .filter(
        ({ used, source }) => !used && !(this.rules.installed && key === 'exclude' && PACKAGES.test(tidyGlob(source))),
      )
      .map(({ source }) => {
        const hint =
          key === 'include' && /[!?+@]\([^|]*\)/.test(source) ? ' (without a |, parentheses are part of the name)' : '';
        return `${key} "${source}" matches nothing${hint}`;
      });
  }
}

/** A git tree can hold such a path, although no disk can. */
export function hasEmptyOrDotStep(path: string): boolean {
  return /(^|\/)\.{0,2}(\/|$)/.test(path);
}

export function isNeverEntered(name: string): boolean {
  return NEVER_ENTERED.test(name);
}

function hasSensitiveName(path: string): boolean {
  const lower = path.toLowerCase();
  const name = fileName(lower).replace(BACKUP_SUFFIX, '');
  return SENSITIVE_FOLDERS.test(lower) || (SENSITIVE_NAME.test(name) && !TEMPLATE.test(name));
}

/** Office and LibreOffice keep one of these, with the user's name in it, beside each open document. */
function isOfficeLock(name: string): boolean {
  return name.startsWith('~$') || name.startsWith('.~lock.');
}

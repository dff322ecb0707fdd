import { Glob } from '../config/globs.ts';
import { isDocument, oldFormatAdvice } from '../documents/formats.ts';
import { DEFAULT_DOCUMENT_BYTES, DEFAULT_FILE_BYTES } from '../limits.ts';
import type { Rules } from '../store/rules.ts';
import { hasBinaryExtension, hasSensitiveName, isOfficeLock } from './file-names.ts';
import type { Refusal } from './skip-reasons.ts';

/** The part of the whitelist that needs only a path and a size, and so holds even for a root that cannot be read. */
export class PathRules {
  private readonly include: Glob[];
  private readonly exclude: Glob[];
  private readonly allow: Glob[];
  private readonly encodings: [Glob, string][];

  constructor(private readonly rules: Rules) {
    this.include = rules.include.map((glob) => new Glob(glob, false));
    this.exclude = rules.exclude.map((glob) => new Glob(glob, true));
    this.allow = rules.allow.map((glob) => new Glob(glob, false));
    const encodings = typeof rules.encoding === 'object' ? Object.entries(rules.encoding) : [];
    this.encodings = encodings.map(([glob, label]) => [new Glob(glob, true), label]);
  }

  exclusionOf(path: string): Refusal | undefined {
    const [glob] = this.exclude.filter((glob) => glob.covers(path));
    return glob && { reason: 'excluded', detail: `"${glob.source}"` };
  }

  folderRefusal(path: string): Refusal | undefined {
    const isReached = this.include.length === 0 || this.include.some((glob) => glob.mayReachInto(path));
    return isReached ? undefined : { reason: 'not included' };
  }

  fileRefusal(path: string): Refusal | undefined {
    if (this.include.length > 0 && this.include.filter((glob) => glob.covers(path)).length === 0) {
      return { reason: 'not included' };
    }
    if (hasSensitiveName(path) && !this.allow.some((glob) => glob.covers(path))) return { reason: 'sensitive name' };
    const name = path.slice(path.lastIndexOf('/') + 1);
    if (isOfficeLock(name)) return { reason: 'never indexed' };
    const advice = oldFormatAdvice(path);
    if (advice) return { reason: 'old-format', detail: advice };
    return hasBinaryExtension(name) ? { reason: 'binary' } : undefined;
  }

  sizeRefusal(path: string, size: number): Refusal | undefined {
    const limit = this.sizeLimit(path);
    return size > limit ? { reason: 'too large', detail: `${size} bytes, over ${limit}` } : undefined;
  }

  sizeLimit(path: string): number {
    return isDocument(path)
      ? (this.rules.maxDocumentBytes ?? DEFAULT_DOCUMENT_BYTES)
      : (this.rules.maxFileBytes ?? DEFAULT_FILE_BYTES);
  }

  encodingOf(path: string): string | undefined {
    const { encoding } = this.rules;
    return typeof encoding === 'string' ? encoding : this.encodings.find(([glob]) => glob.covers(path))?.[1];
  }

  /** After a walk: a sentence for each glob that did nothing, and so is probably mistyped. */
  unusedGlobs(): string[] {
    return (['include', 'exclude'] as const).flatMap((key) =>
      this[key].filter((glob) => !glob.used).map((glob) => `${key} "${glob.source}" matches nothing`),
    );
  }
}

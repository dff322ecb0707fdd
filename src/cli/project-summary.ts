import { DEFAULT_DOCUMENT_BYTES, DEFAULT_FILE_BYTES } from '../limits.ts';
import type { ProjectRecord, Skipped } from '../store/manifest.ts';
import { counted } from '../tools/remarks.ts';

const MODE_WORDS = {
  tracked: 'tracked (what git tracks)',
  unignored: "unignored (what git's ignore rules leave)",
  all: 'all (ignore rules are not applied)',
};

export function rulesInForce({ rules, admitted }: Pick<ProjectRecord, 'rules' | 'admitted'>): string {
  const { include, exclude, allow, mask, encoding, maxFileBytes, maxDocumentBytes } = rules;
  return [
    `files: ${MODE_WORDS[admitted]}`,
    `include: ${include.join(', ') || 'everything'}`,
    `exclude: ${exclude.join(', ') || 'nothing'}`,
    allow.length > 0 && `allow: ${allow.join(', ')}`,
    mask.length > 0 && `mask: ${counted(mask.length, 'pattern')}`,
    encoding && `encoding: ${JSON.stringify(encoding)}`,
    maxFileBytes && maxFileBytes !== DEFAULT_FILE_BYTES && `maxFileBytes: ${maxFileBytes}`,
    maxDocumentBytes && maxDocumentBytes !== DEFAULT_DOCUMENT_BYTES && `maxDocumentBytes: ${maxDocumentBytes}`,
  ]
    .filter(Boolean)
    .join('; ');
}

export function skippedByReason({ skipped }: ProjectRecord): Map<string, Skipped[]> {
  const groups = new Map<string, Skipped[]>();
  for (const entry of skipped) if (!groups.get(entry.reason)?.push(entry)) groups.set(entry.reason, [entry]);
  return groups;
}

export function projectHeading(project: ProjectRecord): string[] {
  return [`${project.name}  ${project.root}`, `  rules    ${rulesInForce(project)}`];
}

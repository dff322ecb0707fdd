/** Runs secretlint's rules for vendors' tokens. It is a module of its own so that they load only when needed. */

import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { SecretSpan } from './rule-helpers.ts';

// The rules are driven directly. @secretlint/core keeps every profiling entry for the life of the process and
// compares each message with all the others. Leaving out the filter rule leaves out `secretlint-disable`.
const scanners = rules.filter((rule) => !rule.meta.id.endsWith('filter-comments'));

/** Runs secretlint's recommended rules on one line of text. */
export async function lint(line: string): Promise<SecretSpan[]> {
  const spans: SecretSpan[] = [];
  const source = pathlessLine(line);
  for (const scanner of scanners) {
    const rule = scanner.meta.id.replace('@secretlint/secretlint-rule-', '');
    const context: SecretLintRuleContext = {
      sharedOptions: {},
      // A real message would quote the secret, so none is ever written.
      createTranslator: () => (id) => ({ message: '', messageId: String(id), data: undefined }),
      report: ({ range: [start, end] }) => spans.push({ start, end, rule }),
      ignore: () => {},
    };
    await scanner.create(context, { enableIDScanRule: true }).file?.(source);
  }
  return spans;
}

/** With no path and no extension, the GCP rule has no `.p12` file to read from disk. */
function pathlessLine(content: string): SecretLintSourceCode {
  return {
    content,
    contentType: 'text',
    hasBOM: false,
    ext: '',
    filePath: undefined,
    physicalFilePath: undefined,
    getFilePath: () => undefined,
    getPhysicalFilePath: () => undefined,
    locationToRange: ({ start, end }) => [start.column, end.column],
    rangeToLocation: ([start, end]) => ({ start: { line: 1, column: start }, end: { line: 1, column: end } }),
    positionToIndex: ({ column }) => column,
    indexToPosition: (column) => ({ line: 1, column }),
  };
}

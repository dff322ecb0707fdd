import { report } from '../../log.ts';

/** The result of one check. */
export interface Finding {
  verdict: 'ok' | 'warning' | 'FAILED';
  text: string;
  cure?: string;
}

export const ok = (text: string): Finding => ({ verdict: 'ok', text });
export const warning = (text: string, cure: string): Finding => ({ verdict: 'warning', text, cure });
export const failure = (text: string, cure?: string): Finding => ({ verdict: 'FAILED', text, cure });

/** Prints them, and sets the exit status. */
export function reportFindings(heading: string, findings: readonly Finding[]): void {
  const row = (label: string, text: string): string => `  ${label.padEnd(9)}${text.replaceAll('\n', '\n'.padEnd(12))}`;
  const rows = findings.flatMap(({ verdict, text, cure }) => [
    row(verdict, text),
    ...(cure ? [row('cure', cure)] : []),
  ]);
  report([heading, ...rows]);
  if (findings.some(({ verdict }) => verdict === 'FAILED')) process.exitCode = 1;
}

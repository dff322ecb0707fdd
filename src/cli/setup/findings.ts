/** What `setup` and `doctor` find, and how they report it. */
import { report } from '../../log.ts';
import { catchProblem } from '../../problem.ts';

/** The result of one check. */
export interface Finding {
  verdict: 'ok' | 'warning' | 'FAILED';
  text: string;
  nextStep?: string;
}

export const ok = (text: string): Finding => ({ verdict: 'ok', text });
export const warning = (text: string, nextStep: string): Finding => ({ verdict: 'warning', text, nextStep });
export const failure = (text: string, nextStep?: string): Finding => ({ verdict: 'FAILED', text, nextStep });
export const hasFailed = (findings: readonly Finding[]): boolean =>
  findings.some(({ verdict }) => verdict === 'FAILED');

/** Runs a step whose failure must not stop the next one. */
export function attempt(step: () => Finding[]): Finding[] {
  return catchProblem(step, ({ message }) => [failure(message)]);
}

/** Prints findings, if there are any, and sets the exit status. */
export function reportFindings(heading: string, findings: readonly Finding[]): void {
  const row = (label: string, text: string): string => `  ${label.padEnd(9)}${text.replaceAll('\n', '\n'.padEnd(12))}`;
  const rows = findings.flatMap(({ verdict, text, nextStep }) => [
    row(verdict, text),
    ...(nextStep ? [row('cure', nextStep)] : []),
  ]);
  if (rows.length > 0) report([heading, ...rows]);
  if (hasFailed(findings)) process.exitCode = 1;
}

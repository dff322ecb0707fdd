import { expect } from 'vitest';

/** Runs each `[command line, what it prints, exit status]` in turn. */
export function replay(box, steps) {
  for (const [line, output, status = 0] of steps) {
    const { stdout, stderr, ...outcome } = box.run(...line.split(' '));
    expect(outcome, `${line}\n${stderr}`).toEqual({ status });
    expect(stdout + stderr, line).toMatch(output);
  }
}

import { defineConfig } from 'vitest/config';

const patient = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    // The tests mostly wait for the program, so the core that Vitest would leave free is better used.
    maxWorkers: '100%',
    projects: [
      // Files share a process, and so the loaded program of test/support/warm-cli.ts.
      {
        test: { ...patient, name: 'core', isolate: false, include: ['test/**/*.test.ts'], exclude: ['test/system/**'] },
      },
      { test: { ...patient, name: 'system', include: ['test/system/**/*.test.ts'] } },
    ],
  },
});

import { defineConfig } from 'vitest/config';

const patient = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...patient, name: 'core', include: ['test/**/*.test.ts'], exclude: ['test/system/**'] } },
      { test: { ...patient, name: 'system', include: ['test/system/**/*.test.ts'] } },
    ],
  },
});

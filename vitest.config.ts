import { defineConfig } from "vitest/config";

export default defineConfig({
  cacheDir: "build/vitest",
  test: {
    maxWorkers: 1,
    isolate: false,
    projects: [
      { extends: true, test: { name: "unit", include: ["tests/web/unit/*.test.ts"] } },
      {
        extends: true,
        test: {
          name: "browser",
          include: ["tests/web/browser/*.test.ts"],
          globalSetup: "tests/web/browser/support/setup.ts",
          testTimeout: 60_000,
          hookTimeout: 60_000,
          expect: { poll: { timeout: 15_000, interval: 50 } },
        },
      },
      {
        extends: true,
        test: {
          name: "editor",
          include: ["tests/editors/*.test.ts"],
          testTimeout: 120_000,
          hookTimeout: 240_000,
          expect: { poll: { timeout: 30_000, interval: 100 } },
        },
      },
    ],
  },
});

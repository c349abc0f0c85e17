import { defineConfig } from "vitest/config";

/** Suites that need more than Node, each run by its own npm script. */
const heavy = ["browser", "package", "spark"];

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: heavy.map((name) => `test/${name}/**`),
          testTimeout: 120_000,
        },
      },
      ...heavy.map((name) => ({
        test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: 600_000, hookTimeout: 600_000 },
      })),
    ],
  },
});

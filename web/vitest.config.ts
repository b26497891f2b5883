import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["src/**/*.test.ts"],
    setupFiles: ["src/testing/setup.ts"],
    // West of Greenwich, so that a test can tell the local day from the day in UTC.
    env: { TZ: "America/New_York" },
  },
});

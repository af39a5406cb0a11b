import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

// Served from a sub-path, as a site on a shared host is.
const url = "http://localhost:4178/some/where/";
const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();

export default defineConfig({
  testDir: "tests",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  workers: 1,
  reporter: "line",
  use: { baseURL: url, locale: "en-GB", launchOptions: { executablePath } },
  webServer: { command: "npx vite preview --port 4178 --strictPort --base /some/where/", url },
});

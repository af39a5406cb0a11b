import { defineConfig } from "vite";

// Relative links let the site work from any sub-path.
export default defineConfig({ base: "./", worker: { format: "es" } });

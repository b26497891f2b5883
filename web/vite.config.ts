import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** `/docs` takes Swagger UI from the service itself, so that it works with no internet. */
const swaggerUi: Plugin = {
  name: "swagger-ui",
  generateBundle() {
    for (const name of ["swagger-ui-bundle.js", "swagger-ui.css"]) {
      const source = readFileSync(`node_modules/swagger-ui-dist/${name}`);
      this.emitFile({ type: "asset", fileName: `assets/${name}`, source });
    }
  },
};

export default defineConfig({
  plugins: [react(), swaggerUi],
  build: {
    outDir: "../services/api/page",
    emptyOutDir: true,
    target: ["chrome91", "edge91", "firefox90", "safari15", "ios15"],
    // One script and a language: a page that has loaded needs no more when the connection drops.
    chunkSizeWarningLimit: 700,
  },
  server: { proxy: { "/api": { target: process.env.SCORELOG_URL ?? "http://127.0.0.1:8000" } } },
});

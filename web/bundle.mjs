// Usage: node web/bundle.mjs FOLDER. Writes app.js, worker.js and app.css there. Plain JavaScript, so that Node 18 can run it.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** @type {(path: string) => string} */
const source = (path) => fileURLToPath(new URL(`src/${path}`, import.meta.url));

await build({
  entryPoints: [
    { in: source("main.ts"), out: "app" },
    { in: source("write/worker.ts"), out: "worker" },
    { in: source("styles/app.css"), out: "app" },
  ],
  outdir: process.argv[2] ?? "build/web",
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".woff2": "dataurl" },
  logLevel: "warning",
});

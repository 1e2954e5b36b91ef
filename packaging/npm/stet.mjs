#!/usr/bin/env node
// Runs the binary of this platform's package as if it had been called itself: the same streams, signals and exit code.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { isatty } from "node:tty";

const require = createRequire(import.meta.url);
const platform = `stet-cli-${process.platform}-${process.arch}`;

/** @type {(message: string) => never} */
function fail(message) {
  console.error(`stet: ${message}`);
  process.exit(2);
}

/** @type {() => string} */
function binary() {
  try {
    return require.resolve(`${platform}/bin/stet`);
  } catch {
    const known = Object.keys(require("../package.json").optionalDependencies);
    return fail(
      known.includes(platform)
        ? `${platform}, which holds the binary, is not installed. It needs glibc 2.28 or later. Install the two packages together, without --omit=optional.`
        : `there is no binary for ${process.platform} on ${process.arch}. There is only ${known.join(", ")}.`,
    );
  }
}

const stet = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
stet.on("error", (error) => fail(`could not start the binary, which needs glibc 2.28 or later: ${error.message}`));

process.on("SIGTERM", () => stet.kill("SIGTERM"));
process.on("SIGHUP", () => stet.kill("SIGHUP"));
// A terminal sends Ctrl C to both processes, and a second one would cut Stet's tidying short.
process.on("SIGINT", () => [0, 1, 2].some(isatty) || stet.kill("SIGINT"));
stet.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  // A shell would say this of its own child.
  if (signal !== "SIGINT" && signal !== "SIGPIPE") console.error(`stet: stopped by ${signal}`);
  process.exit(128 + constants.signals[signal]);
});

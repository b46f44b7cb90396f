#!/usr/bin/env node
// `npx tassel`.
import { runCommand } from "./wasi.js";

const { status, studio } = await runCommand(process.argv.slice(2));
process.exitCode = studio ? await (await import("./studio.js")).startStudio(studio) : status;

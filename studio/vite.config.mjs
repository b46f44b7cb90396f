import { defineConfig } from "vite";
import { samples } from "./samples.mjs";

// DRACOLoader names three builds of its decoder, and glTF needs only the one in draco/gltf/.
const oneDracoDecoder = {
  name: "one-draco-decoder",
  enforce: "pre",
  transform: (code, id) =>
    id.endsWith("/DRACOLoader.js") ? code.replace(/new URL\( '\.\.\/libs\/draco\/draco_[^)]*\)/g, "''") : undefined,
};

export default defineConfig({
  base: "./",
  plugins: [samples(), oneDracoDecoder],
  build: {
    target: "es2022",
    license: { fileName: "licenses.md" },
    chunkSizeWarningLimit: 1200,
    reportCompressedSize: false,
    rolldownOptions: { checks: { pluginTimings: false } },
  },
});

import { createRequire } from "node:module";

// .ci/run installs these outside the checkout, and names the place in NODE_PATH.
const require = createRequire(import.meta.url);
const { browser, node } = require("globals");

export default [
  require("@eslint/js").configs.recommended,
  { files: ["**/*.js"], languageOptions: { sourceType: "script", globals: { ...browser, React: "readonly", ReactDOM: "readonly" } } },
  { files: ["**/web*.js"], languageOptions: { sourceType: "module" } },
  { files: ["**/*.cjs"], languageOptions: { globals: node } },
];

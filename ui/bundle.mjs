// Builds the one page that the binary embeds. Its content policy allows this
// script and this style, by their hashes, and nothing from anywhere else.
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: ["src/main.tsx"],
  outdir: "unwritten",
  bundle: true,
  minify: true,
  write: false,
  target: ["chrome123", "firefox120", "safari17.5"],
  legalComments: "none",
  lineLimit: 500,
});

/** @param {string} ending @returns {string} */
const output = (ending) => outputFiles.find((file) => file.path.endsWith(ending))?.text ?? "";
/** @param {string} text @returns {string} */
const allowed = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

const [script, style] = [output(".js"), output(".css")];
const policy = [
  "default-src 'none'",
  `script-src ${allowed(script)}`,
  `style-src ${allowed(style)}`,
  "img-src data: blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "require-trusted-types-for 'script'",
].join("; ");
const icon = `<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'><rect width='32' height='32' rx='8' fill='#0f766e'/><path d='m8 17 5 5 11-12' fill='none' stroke='#fff' stroke-width='3.5' stroke-linecap='round' stroke-linejoin='round'/></svg>`;

writeFileSync(
  "../internal/web/page.html",
  `<!doctype html>
<!-- Generated from ui/ by "npm run bundle". It includes Preact (MIT) and Lucide (ISC). -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tieout</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(icon)}">
<style>${style}</style>
</head>
<body>
<noscript>tieout's interface needs JavaScript.</noscript>
<div id="app"></div>
<script>${script}</script>
</body>
</html>
`,
);

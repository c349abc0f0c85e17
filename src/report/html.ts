import { pack, unpack } from "./packing.ts";
import type { Report } from "./report.ts";
import { reportView } from "./view/report-view.ts";
import { Surface } from "./view/surface.ts";

/** What the build makes for every report to carry. */
export interface Assets {
  readonly style: string;
  readonly script: string;
  /** The script's SHA-256 in base64, so that no other script may run. */
  readonly hash: string;
}

/** Where the build puts them, in the page's folder. */
export const ASSETS_FILE = "report-assets.json";

/** One self-contained file. It is drawn in advance, so that it also reads where scripts are blocked. */
export function reportHtml(report: Report, { style, script, hash }: Assets, document: Document): string {
  const surface = new Surface(document, false);
  const data = pack(report);
  const title = surface.element("p", {}, `${report.title}: safehedge report`).innerHTML;
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<main>${reportView(surface, unpack(data)).outerHTML}</main>
<script type="application/json" id="report-data">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}

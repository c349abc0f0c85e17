import { fileURLToPath } from "node:url";

/** The built page, which also holds what reports carry. The path is the same from src/cli and from dist/bin. */
export const PAGE_FOLDER = fileURLToPath(new URL("../../dist/page/", import.meta.url));

// The readers of files. They run in a browser too; `safehedge/readers/node` adds files on disk.
export { blobSource } from "./formats/blob-source.ts";
export { ColumnCollector, type Columns, columnsSource } from "./formats/memory.ts";
export { openTable } from "./formats/open-table.ts";
export type { Batch, Cell, FormatOptions, Source, Table, TableSource } from "./formats/table.ts";
export type { Dataset, LayoutOptions, Reading, Rows } from "./layouts/dataset.ts";
export { type Hub, type HubOptions, openHub } from "./layouts/hub/open-hub.ts";
export { openDataset } from "./layouts/open-dataset.ts";
export { type ForecastData, readForecasts } from "./layouts/read-forecasts.ts";

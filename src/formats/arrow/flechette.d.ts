// The two steps of the library's `tableFromIPC`, whose declarations are not beside their sources.

declare module "@uwdata/flechette/src/decode/decode-ipc.js" {
  export { decodeIPC } from "@uwdata/flechette/dist/types/decode/decode-ipc.js";
}

declare module "@uwdata/flechette/src/decode/table-from-ipc.js" {
  export { createTable } from "@uwdata/flechette/dist/types/decode/table-from-ipc.js";
}

declare module "@uwdata/flechette/src/compression.js" {
  export { getCompressionCodec, setCompressionCodec } from "@uwdata/flechette";
}

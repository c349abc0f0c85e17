import type { SchemaElement } from "hyparquet";
import type { SchemaElement as WrittenElement } from "hyparquet-writer";
import type { ColumnType } from "../table.ts";

// Between Parquet's schema and our types.

const UNITS = { MILLIS: "ms", MICROS: "us", NANOS: "ns" } as const;

/** `noted` is what the file's Arrow schema says, which alone has zones, periods and categories. */
export function typeOfElement(element: SchemaElement, noted: ColumnType | undefined): ColumnType {
  const { type, converted_type: converted, logical_type: logical } = element;
  const detailed = typeof noted === "object" ? noted : undefined;
  if (logical?.type === "TIMESTAMP") {
    const zone = (detailed?.kind === "timestamp" && detailed.zone) || "UTC";
    return { kind: "timestamp", unit: UNITS[logical.unit], zone: logical.isAdjustedToUTC ? zone : undefined };
  }
  if (converted === "TIMESTAMP_MILLIS") return { kind: "timestamp", unit: "ms" };
  // Spark writes INT96, and keeps microseconds in it.
  if (converted === "TIMESTAMP_MICROS" || type === "INT96") return { kind: "timestamp", unit: "us" };
  if (converted === "DATE" || logical?.type === "DATE") return "date";
  if (converted === "DECIMAL" || logical?.type === "DECIMAL") {
    const { precision = 38, scale = 0 } = logical?.type === "DECIMAL" ? logical : element;
    return { kind: "decimal", precision, scale };
  }
  const unsigned = converted?.startsWith("UINT") || (logical?.type === "INTEGER" && !logical.isSigned);
  if (type === "INT64") return detailed?.kind === "period" ? detailed : unsigned ? "uint64" : "int64";
  if (type === "INT32") return unsigned ? "int64" : "int32";
  if (type === "BOOLEAN") return "boolean";
  if (type === "DOUBLE") return "double";
  if (type === "FLOAT" || logical?.type === "FLOAT16") return "float";
  if (converted === undefined && logical === undefined) return "binary";
  return noted === "category" ? noted : "text";
}

type Storage = Omit<WrittenElement, "name">;

const TEXT: Storage = { type: "BYTE_ARRAY", converted_type: "UTF8" };
const PLAIN_TYPES: Record<Extract<ColumnType, string>, Storage> = {
  text: TEXT,
  category: TEXT,
  binary: { type: "BYTE_ARRAY" },
  boolean: { type: "BOOLEAN" },
  float: { type: "FLOAT" },
  double: { type: "DOUBLE" },
  int32: { type: "INT32" },
  int64: { type: "INT64" },
  uint64: { type: "INT64", converted_type: "UINT_64" },
  date: { type: "INT32", converted_type: "DATE" },
};

export function storageOf(type: ColumnType): Storage {
  if (typeof type === "string") return PLAIN_TYPES[type];
  if (type.kind === "period") return PLAIN_TYPES.int64;
  if (type.kind === "decimal") {
    const { precision, scale } = type;
    const type_length = Math.ceil((precision * Math.log2(10) + 1) / 8);
    return { type: "FIXED_LEN_BYTE_ARRAY", type_length, converted_type: "DECIMAL", precision, scale };
  }
  const unit = type.unit === "ns" ? "NANOS" : type.unit === "us" ? "MICROS" : "MILLIS";
  return { type: "INT64", logical_type: { type: "TIMESTAMP", unit, isAdjustedToUTC: type.zone !== undefined } };
}

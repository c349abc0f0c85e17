import * as arrow from "@uwdata/flechette";
import type { ColumnType } from "../table.ts";
import type { TypedField } from "../typed-writer.ts";
import { offsetIn } from "../zones.ts";

// Between Arrow's fields and our types. Parquet files carry such a schema too, for what Parquet's own cannot say.

const { Type } = arrow;
/** In the order of Arrow's `TimeUnit`. */
const UNITS = ["s", "ms", "us", "ns"] as const;
const [EXTENSION, EXTENSION_DATA] = ["ARROW:extension:name", "ARROW:extension:metadata"];
const PERIOD = "pandas.period";

/** A timestamp with a zone is stored in UTC, so that stays right where the zone's name means nothing here. */
function knownZone(zone: string): string {
  try {
    offsetIn(zone, 0);
    return zone;
  } catch {
    return "UTC";
  }
}

/** The type of a field's values; undefined if they are nested. */
export function typeOfField({
  type,
  metadata,
}: Pick<arrow.Field, "type"> & Partial<arrow.Field>): ColumnType | undefined {
  if (metadata?.get(EXTENSION) === PERIOD)
    return { kind: "period", frequency: String(JSON.parse(metadata.get(EXTENSION_DATA) ?? "{}").freq) };
  switch (type.typeId) {
    case Type.Null:
      return "double";
    case Type.Bool:
      return "boolean";
    case Type.Int:
      if (type.bitWidth === 64) return type.signed ? "int64" : "uint64";
      return type.bitWidth === 32 && !type.signed ? "int64" : "int32";
    case Type.Time:
    case Type.Duration:
      return "int64";
    case Type.Float:
      return type.precision === arrow.Precision.DOUBLE ? "double" : "float";
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Utf8View:
      return "text";
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
    case Type.FixedSizeBinary:
      return "binary";
    case Type.Date:
      return "date";
    case Type.Timestamp:
      return { kind: "timestamp", unit: UNITS[type.unit], zone: type.timezone ? knownZone(type.timezone) : undefined };
    case Type.Decimal:
      return { kind: "decimal", precision: type.precision, scale: type.scale };
    case Type.Dictionary: {
      const values = typeOfField({ type: type.dictionary });
      return values === "text" ? "category" : values;
    }
    case Type.RunEndEncoded:
      return typeOfField(type.children[1]);
    default:
      return undefined;
  }
}

const PLAIN_TYPES = {
  text: arrow.utf8,
  category: () => arrow.dictionary(arrow.utf8()),
  binary: arrow.binary,
  boolean: arrow.bool,
  float: arrow.float32,
  double: arrow.float64,
  int32: arrow.int32,
  int64: arrow.int64,
  uint64: arrow.uint64,
  date: arrow.dateDay,
};

function arrowField({ name, type }: TypedField): arrow.Field {
  if (typeof type === "string") return arrow.field(name, PLAIN_TYPES[type]());
  if (type.kind === "timestamp")
    return arrow.field(name, arrow.timestamp(UNITS.indexOf(type.unit) as arrow.TimeUnit_, type.zone));
  if (type.kind === "decimal")
    return arrow.field(name, arrow.decimal(type.precision, type.scale, type.precision > 38 ? 256 : 128));
  const metadata = new Map([
    [EXTENSION, PERIOD],
    [EXTENSION_DATA, JSON.stringify({ freq: type.frequency })],
  ]);
  return arrow.field(name, arrow.int64(), true, metadata);
}

/** Each field gets an id, by which the library tells dictionaries apart. */
export function arrowFields(typed: readonly TypedField[]): arrow.Field[] {
  return typed.map(arrowField).map((field, id) => ({ ...field, type: { ...field.type, id } }));
}

export function arrowTable(fields: arrow.Field[], columns: arrow.Column<unknown>[]): arrow.Table {
  return new arrow.Table({ version: arrow.Version.V5, endianness: arrow.Endianness.Little, fields }, columns);
}

/** The value of a Parquet file's `ARROW:schema`. */
export function encodeSchema(typed: readonly TypedField[]): string {
  const bytes = arrow.tableToIPC(arrowTable(arrowFields(typed), []), { format: "stream" }) as Uint8Array;
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function decodeSchema(text: string): Map<string, ColumnType | undefined> {
  const { schema } = arrow.tableFromIPC(Uint8Array.from(atob(text), (character) => character.charCodeAt(0)));
  return new Map(schema.fields.map((field) => [field.name, typeOfField(field)]));
}

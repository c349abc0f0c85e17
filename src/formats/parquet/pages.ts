import crc32 from "crc-32";
import type { ColumnMetaData, DecodedArray, PageHeader, SchemaTree } from "hyparquet";
import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { compressors } from "hyparquet-compressors";
import { quote } from "../../base/errors.ts";
import { cellMaker, cellsOfStored, type Stored } from "../column-types.ts";
import { joinRuns, sliceOf } from "../grid.ts";
import type { Cell, ColumnType } from "../table.ts";

/** A column of single values. */
export interface Field {
  /** The file's schema, and then the column's. */
  readonly schemaPath: [SchemaTree, SchemaTree];
  readonly type: ColumnType;
}

interface Page {
  readonly header: PageHeader;
  /** Where its data starts in the chunk. */
  readonly offset: number;
  readonly from: number;
  readonly to: number;
}

const PARSERS = { ...DEFAULT_PARSERS, timestampFromNanoseconds: (count: bigint) => count / 1000n };

/**
 * One column of a row group. Its bytes are held as they are stored, and one page at a time is decoded, only if it is
 * asked for. So the heap holds no more than a page of each column, however large the group.
 */
export class ColumnChunk {
  private readonly pages: Page[] = [];
  private readonly view: DataView;
  private readonly make: ((stored: Stored) => Cell) | undefined;
  private readonly decoder: Parameters<typeof readPage>[2];
  private dictionaryPage: Page | undefined;
  private dictionary: ArrayLike<Cell> | undefined;
  private latest: { index: number; cells: ArrayLike<Cell> } | undefined;

  /** Throws if a page's checksum or the number of rows is wrong. */
  constructor(
    bytes: ArrayBuffer,
    rows: number,
    private readonly field: Field,
    { codec, type }: ColumnMetaData,
  ) {
    const { schemaPath } = field;
    const { element } = schemaPath[1];
    this.view = new DataView(bytes);
    this.make = makerOf(field.type);
    // The library's own conversions round, so for those types it is not told what the values mean.
    const bare = this.make ? { ...element, converted_type: undefined, logical_type: undefined } : element;
    const pathInSchema = [element.name];
    this.decoder = {
      pathInSchema,
      type,
      element: bare,
      schemaPath,
      codec,
      compressors,
      parsers: PARSERS,
      utf8: !this.make,
    };

    const reader = { view: this.view, offset: 0 };
    let from = 0;
    while (from < rows) {
      const header = parquetHeader(reader);
      const data = new Uint8Array(bytes, reader.offset, header.compressed_page_size);
      if (header.crc !== undefined && header.crc !== crc32.buf(data))
        throw new Error(`a page of column ${quote(element.name)} fails its checksum`);
      if (!(levelBytesOf(header) <= data.length)) throw new Error("a page's header is damaged");
      const count = (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0;
      const page = { header, offset: reader.offset, from, to: from + count };
      if (header.type === "DICTIONARY_PAGE") this.dictionaryPage = page;
      else if (count > 0) this.pages.push(page);
      from += Math.max(count, 0);
      reader.offset += data.length;
    }
    if (from !== rows) throw new Error(`column ${quote(element.name)} has the wrong length`);
  }

  slice(from: number, to: number): ArrayLike<Cell> {
    const { pages } = this;
    let index = this.latest && pages[this.latest.index].from <= from ? this.latest.index : 0;
    while (pages[index].to <= from) index++;
    const pieces: ArrayLike<Cell>[] = [];
    for (; index < pages.length && pages[index].from < to; index++) {
      const page = pages[index];
      if (this.latest?.index !== index) this.latest = { index, cells: this.decode(page) };
      pieces.push(sliceOf(this.latest.cells, Math.max(from, page.from) - page.from, Math.min(to, page.to) - page.from));
    }
    return pieces.length === 1 ? pieces[0] : joinRuns(pieces);
  }

  private decode(page: Page): ArrayLike<Cell> {
    const { data_page_header: one, data_page_header_v2: two } = page.header;
    const coded = (one ?? two)?.encoding.endsWith("_DICTIONARY");
    if (coded) this.dictionary ??= this.readDictionary();
    const values = this.read(page);
    if (values.length !== page.to - page.from) throw new Error("a page has the wrong length");
    const cells = coded ? (values as ArrayLike<Cell>) : cellsOfStored(values, this.make);
    const { type } = this.field;
    if ((type !== "double" && type !== "float") || ArrayBuffer.isView(cells)) return cells;
    const numbers = new Float64Array(cells.length);
    for (let row = 0; row < cells.length; row++) numbers[row] = (cells[row] as number | null) ?? Number.NaN;
    return numbers;
  }

  private readDictionary(): ArrayLike<Cell> {
    if (!this.dictionaryPage) throw new Error("a dictionary is missing");
    const cells = cellsOfStored(convert(this.read(this.dictionaryPage), this.decoder), this.make);
    // From a plain array, the rows of a page share their big integers.
    return cells instanceof BigInt64Array ? Array.from(cells) : cells;
  }

  private read({ header, offset }: Page): DecodedArray {
    const dictionary = this.dictionary as DecodedArray | undefined;
    return readPage({ view: this.view, offset }, header, this.decoder, dictionary, 0).data ?? [];
  }
}

/** NaN where a length is missing, on which the library would loop for ever. */
function levelBytesOf({ compressed_page_size: size, data_page_header_v2: header }: PageHeader): number {
  if (size === undefined) return Number.NaN;
  return header ? header.definition_levels_byte_length + header.repetition_levels_byte_length : 0;
}

function makerOf(type: ColumnType): ReturnType<typeof cellMaker> {
  const make = cellMaker(type);
  if (!make || typeof type !== "object" || type.kind !== "decimal") return make;
  // A long decimal is stored as the bytes of a signed integer, the highest first.
  const integerOf = (bytes: Uint8Array): bigint =>
    BigInt.asIntN(
      8 * bytes.length,
      bytes.reduce((value, byte) => (value << 8n) | BigInt(byte), 0n),
    );
  return (stored) => make(stored instanceof Uint8Array ? integerOf(stored) : stored);
}

"""Writes the synthetic files beside this script with pyarrow, as a second opinion for the Parquet reader.

Every *.parquet holds the rows of expected.arrow, which has the plain types that a reader must deliver.
"""
import datetime as dt
import random
import sys
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

OUT = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
ROWS = int(sys.argv[2]) if len(sys.argv) > 2 else 90
rng = random.Random(1)


def one_of(*values):
    return lambda: rng.choice(values)


def maybe(value):
    return lambda: None if rng.random() < .2 else value()


def several(value):
    return lambda: [maybe(value)() for _ in range(rng.choice([0, 1, 2, 9]))]


text = one_of("", "a", "a\0b", "prefix-1", "prefix-22", "zażółć")
word = one_of(bytes(4), b"\xff\x00\x01\x02", b"\xff\x00\x07\x09")
u64 = one_of(0, 1, 2**63, 2**64 - 1)
small = one_of(-2, 0, 7)
moment = one_of(-1, 0, 1_655_778_500)
entry = pa.struct([pa.field("address", pa.binary(4), False), ("keys", pa.list_(pa.uint64()))])
inner = pa.struct([("flag", pa.bool_()), ("note", pa.string())])

# name, type as written, type as read (if another), values
COLUMNS = [
    ("bool", pa.bool_(), None, one_of(True, False)),
    ("i8", pa.int8(), None, one_of(-128, 127)), ("u8", pa.uint8(), None, one_of(0, 255)),
    ("i16", pa.int16(), None, one_of(-2**15, 5)), ("u16", pa.uint16(), None, one_of(0, 2**16 - 1)),
    ("i32", pa.int32(), None, one_of(-2**31, 2**31 - 1, 0)), ("u32", pa.uint32(), None, one_of(0, 2**32 - 1)),
    ("i64", pa.int64(), None, one_of(-2**63, 2**63 - 1, 0)), ("u64", pa.uint64(), None, u64),
    ("f16", pa.float16(), pa.float32(), one_of(1.5, -0.25)),
    ("f32", pa.float32(), None, one_of(1.5, float("inf"))), ("f64", pa.float64(), None, one_of(.1, -1e300)),
    ("d9", pa.decimal128(9, 2), None, one_of(Decimal("-1234567.89"), Decimal("0.01"))),
    ("d18", pa.decimal128(18, 0), None, one_of(1 - 10**18, 10**18 - 1)),
    ("d21", pa.decimal128(21, 0), None, one_of(-10**20, 10**20)),
    ("d38", pa.decimal128(38, 0), None, one_of(1 - 10**38, 10**38 - 1, 0)),
    ("d76", pa.decimal256(76, 0), None, one_of(10**75, -10**75, -1)),
    ("text", pa.string(), None, text), ("large_text", pa.large_string(), pa.string(), text),
    ("category", pa.dictionary(pa.int8(), pa.string()), pa.string(), text),
    ("bytes", pa.binary(), None, one_of(b"", b"\0", b"\xff" * 40)), ("word", pa.binary(4), None, word),
    ("date", pa.date32(), None, one_of(dt.date(1969, 12, 31), dt.date(2024, 2, 29))),
    ("time_ms", pa.time32("ms"), pa.time64("ns"), one_of(0, 86_399_999)),
    ("time_us", pa.time64("us"), pa.time64("ns"), one_of(0, 86_399_999_999)),
    ("at_ms", pa.timestamp("ms"), None, moment), ("at_ns", pa.timestamp("ns", "+00:00"), None, moment),
    ("nothing", pa.null(), None, lambda: None), ("all_null", pa.binary(4), None, lambda: None),
    ("numbers", pa.list_(pa.uint64()), None, several(u64)),
    ("large_list", pa.large_list(pa.string()), pa.list_(pa.string()), several(text)),
    ("matrix", pa.list_(pa.list_(pa.int16())), None, several(several(small))),
    ("access", pa.list_(entry), None, several(lambda: {"address": word(), "keys": maybe(several(u64))()})),
    ("nest", pa.struct([("inner", inner), ("n", pa.int32())]), None,
     lambda: {"inner": maybe(lambda: {"flag": maybe(one_of(True, False))(), "note": maybe(text)()})(), "n": small()}),
    ("map", pa.map_(pa.string(), pa.list_(pa.int32())), None,
     lambda: [(key, maybe(several(small))()) for key in "ab"[:rng.randrange(3)]]),
]

blocks = pa.array([10 + row // 3 for row in range(ROWS)], pa.uint64())
arrays = {name: pa.array([maybe(value)() for _ in range(ROWS)], written) for name, written, _, value in COLUMNS}
arrays["pair"] = pa.array([[small(), None] for _ in range(ROWS)], pa.list_(pa.int8(), 2))
plain = {name: read for name, _, read, _ in COLUMNS} | {"pair": pa.list_(pa.int8())}
table = pa.table({"_block_num": blocks} | arrays)
expected = pa.table({"_block_num": blocks} | {n: a.cast(plain[n] or a.type) for n, a in arrays.items()})
with pa.ipc.new_stream(OUT / "expected.arrow", expected.schema) as stream:
    stream.write_table(expected)

DELTA = {"_block_num": "DELTA_BINARY_PACKED", "i32": "DELTA_BINARY_PACKED", "i64": "DELTA_BINARY_PACKED",
         "u8": "DELTA_BINARY_PACKED", "text": "DELTA_BYTE_ARRAY", "word": "DELTA_BYTE_ARRAY",
         "all_null": "DELTA_BYTE_ARRAY", "bytes": "DELTA_LENGTH_BYTE_ARRAY", "f32": "BYTE_STREAM_SPLIT",
         "f64": "BYTE_STREAM_SPLIT", "u64": "BYTE_STREAM_SPLIT", "d38": "BYTE_STREAM_SPLIT", "bool": "RLE"}
for name, options in {
    "zstd-indexed": dict(compression="zstd", write_page_index=True, write_page_checksum=True,
                         row_group_size=ROWS * 2 // 3, use_compliant_nested_type=False),
    "snappy-plain-bare": dict(compression="snappy", use_dictionary=False, write_statistics=False),
    "gzip-v2-delta": dict(compression="gzip", data_page_version="2.0", use_dictionary=False, column_encoding=DELTA),
    "lz4-v2-indexed": dict(compression="lz4", data_page_version="2.0", write_page_index=True,
                           store_decimal_as_integer=True),
    "brotli-dictionary-overflow": dict(compression="brotli", dictionary_pagesize_limit=8),
}.items():
    pq.write_table(table, OUT / f"{name}.parquet", max_rows_per_page=ROWS // 4, **options)

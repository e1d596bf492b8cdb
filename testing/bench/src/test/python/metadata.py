"""PyIceberg's part of MetadataBenchmark: one run of each work that it can do as the others do. It syncs no file, so it makes no appends."""

import sys
import time
import zlib

from pyiceberg.catalog.sql import SqlCatalog

folder, works, wide, long, first_id, last_id, least_amount = sys.argv[1:]
catalog = SqlCatalog("local", uri=f"sqlite:///{folder}/catalog.db", warehouse=f"file://{folder}")


def report(work, action, answer_of):
    start = time.perf_counter()
    result = action()
    millis = (time.perf_counter() - start) * 1000
    print("result", work, f"{millis:.1f}", answer_of(result), sep="\t", flush=True)


def files_of(tasks):
    size = sum(task.file.file_size_in_bytes for task in tasks)
    paths = sum(zlib.crc32(task.file.file_path.encode()) for task in tasks)
    return f"{len(tasks)} files, {size} bytes, paths {paths}"


def snapshots_of(table):
    return f"{len(table.snapshots())} snapshots, times {sum(each.timestamp_ms for each in table.snapshots())}"


if "load" in works:
    catalog.load_table(("db", long))
    report("LOAD", lambda: catalog.load_table(("db", long)), snapshots_of)
if "plan" in works:
    table = catalog.load_table(("db", wide))
    wanted = f"id >= {first_id} and id <= {last_id} and amount >= {least_amount}"
    report("PLAN_FILTERED", lambda: list(table.scan(row_filter=wanted).plan_files()), files_of)
    report("PLAN", lambda: list(table.scan().plan_files()), files_of)

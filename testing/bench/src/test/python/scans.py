"""Times the queries of RaceBenchmark in PyIceberg. It prints the seconds of the last run, and then the rows."""

import sys
import time
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc
from pyiceberg.catalog.sql import SqlCatalog

warehouse, name, query, runs = sys.argv[1:]
catalog = SqlCatalog("local", uri=f"sqlite:///{warehouse}/catalog.db", warehouse=f"file://{warehouse}")


def report():
    columns = ("l_returnflag", "l_linestatus", "l_quantity", "l_extendedprice", "l_discount")
    rows = catalog.load_table(name).scan("l_shipdate <= '1998-09-02'", columns).to_arrow()
    price = pc.multiply(rows["l_extendedprice"], pc.subtract(pa.scalar(Decimal(1)), rows["l_discount"]))
    sums = rows.append_column("price", price).group_by(columns[:2])
    sums = sums.aggregate([("l_quantity", "sum"), ("price", "sum"), ([], "count_all")])
    return [row.values() for row in sums.to_pylist()]


def pruned():
    rows = catalog.load_table(name).scan("l_shipdate = '1995-03-15'", ("l_quantity",)).to_arrow()
    return [(rows.num_rows, pc.sum(rows["l_quantity"]).as_py())]


for _ in range(int(runs)):
    start = time.perf_counter()
    answer = {"report": report, "pruned": pruned}[query]()
print(time.perf_counter() - start)
for row in answer:
    print(",".join(map(str, row)))

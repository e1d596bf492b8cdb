"""PyIceberg with a credential and no S3 keys. It writes, waits for a line while its token expires, and goes on."""

import sys

import pyarrow
from pyiceberg.catalog import load_catalog

# The store is named here too, so that no fault of the server's can send a request beyond loopback.
store = {"s3.endpoint": sys.argv[2], "s3.region": "us-east-1"}
catalog = load_catalog("serac", type="rest", uri=sys.argv[1], credential=input(), **store)
schema = pyarrow.schema([("id", pyarrow.int64())])
catalog.create_table("db.py", schema).append(pyarrow.table({"id": [1, 2]}, schema))
print("written", flush=True)
input()
catalog.load_table("db.py").append(pyarrow.table({"id": [3]}, schema))
print(sorted(catalog.load_table("db.py").scan().to_arrow()["id"].to_pylist()))

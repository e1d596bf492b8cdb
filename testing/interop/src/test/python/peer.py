"""Runs Python from standard input with PyIceberg's `catalog` opened on the warehouse folder in the first argument."""

import sys

import pyarrow
import pyarrow.compute
from pyiceberg.catalog.sql import SqlCatalog

warehouse = sys.argv[1]
catalog = SqlCatalog("local", uri=f"sqlite:///{warehouse}/catalog.db", warehouse=f"file://{warehouse}")
exec(sys.stdin.read(), {"catalog": catalog, "pa": pyarrow, "pc": pyarrow.compute})

-- A table of orders, partitioned by day. Nobody has to fill in a partition column: Iceberg derives it.
CREATE TABLE prod.analytics.orders (order_id BIGINT, customer_id BIGINT, order_date DATE,
    amount DECIMAL(10,2), status STRING, region STRING) USING iceberg
PARTITIONED BY (days(order_date)) TBLPROPERTIES ('format-version' = '3');

-- Load ten days of orders. Any query can be the source, also read_parquet, read_csv and read_json.
INSERT INTO prod.analytics.orders
SELECT n, n % 97, DATE '2026-03-01' + CAST(n % 10 AS INT), 5 + n * 37 % 20000 / 100,
    array('new', 'paid', 'shipped')[n % 3], array('eu', 'us', 'apac', 'latam')[n % 4]
FROM range(10000) AS numbers(n);

-- Each commit is a snapshot. This is the second.
INSERT INTO prod.analytics.orders VALUES (10000, 7, DATE '2026-03-11', 120.50, 'new', 'eu');

-- Queries run in a vectorised engine.
SELECT region, count(*) AS orders, sum(amount) AS revenue
FROM prod.analytics.orders GROUP BY region ORDER BY region;

-- A filter on the date reads one file of the eleven.
EXPLAIN SELECT sum(amount) FROM prod.analytics.orders WHERE order_date = DATE '2026-03-05';

-- Tag this state, to come back to it by name.
ALTER TABLE prod.analytics.orders CREATE TAG loaded;

-- In merge-on-read mode a delete writes small deletion vectors, and leaves the data files alone.
ALTER TABLE prod.analytics.orders SET TBLPROPERTIES ('write.delete.mode' = 'merge-on-read');
DELETE FROM prod.analytics.orders WHERE customer_id = 13;

-- MERGE updates and inserts in one commit. Here it rewrites only the file that it changes.
MERGE INTO prod.analytics.orders AS o
USING (VALUES (10000, 'paid'), (10001, 'new')) AS news(order_id, status) ON o.order_id = news.order_id
WHEN MATCHED THEN UPDATE SET status = news.status
WHEN NOT MATCHED THEN INSERT VALUES (news.order_id, 8, DATE '2026-03-11', 9.99, news.status, 'us');

-- The change feed shows what happened to each row.
CALL prod.system.create_changelog_view('analytics.orders', identifier_columns => array('order_id'));
SELECT _change_ordinal, _change_type, order_id, status FROM orders_changes
WHERE order_id >= 10000 ORDER BY _change_ordinal, order_id, _change_type DESC;

-- Columns are known by id, so adding and renaming them rewrites no data.
ALTER TABLE prod.analytics.orders ADD COLUMN channel STRING;
ALTER TABLE prod.analytics.orders RENAME COLUMN status TO order_status;

-- The history is a table too.
SELECT committed_at, snapshot_id, operation, summary['total-records'] AS records
FROM prod.analytics.orders.snapshots ORDER BY committed_at;

-- Travel in time, by snapshot id, tag or timestamp. An old snapshot has the columns of its day.
SELECT * FROM prod.analytics.orders VERSION AS OF 'loaded' WHERE customer_id = 13 ORDER BY order_id LIMIT 3;

-- A rollback only moves a pointer, and the deleted customer is back.
CALL prod.system.rollback_to_snapshot('analytics.orders',
    (SELECT snapshot_id FROM prod.analytics.orders.refs WHERE name = 'loaded'));
SELECT count(*) AS orders FROM prod.analytics.orders WHERE customer_id = 13;

-- Maintenance needs no cluster. Compaction rewrites small files as large ones, here sorted by customer.
CALL prod.system.rewrite_data_files('analytics.orders', strategy => 'sort', sort_order => 'customer_id',
    options => map('rewrite-all', 'true'));

-- Expiry forgets old snapshots, and deletes the files that only they used. The tag keeps its own.
CALL prod.system.expire_snapshots('analytics.orders', now());
CALL prod.system.remove_orphan_files('analytics.orders');

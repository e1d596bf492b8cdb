-- The tables of `serac demo --serve`. The orders get a history with something of everything in it.
CREATE NAMESPACE IF NOT EXISTS shop;

CREATE TABLE shop.customers (customer_id INT, name STRING, country STRING, since DATE)
COMMENT 'One row for each customer';
INSERT INTO shop.customers
SELECT n, 'Customer ' || n, array('DE', 'US', 'JP', 'BR', 'FR')[n % 5], DATE '2020-01-01' + CAST(n * 7 % 2000 AS INT)
FROM range(900) AS numbers(n);

CREATE TABLE shop.orders (order_id BIGINT NOT NULL, customer_id INT, order_date DATE, amount DECIMAL(10,2),
    state STRING, region STRING, fax STRING)
PARTITIONED BY (months(order_date))
COMMENT 'Orders as they are placed, paid, shipped and cancelled'
TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read',
    'write.target-file-size-bytes' = '131072',
    'history.expire.max-snapshot-age-ms' = '1', 'history.expire.min-snapshots-to-keep' = '11');
ALTER TABLE shop.orders SET IDENTIFIER FIELDS order_id;

-- Orders grow more frequent as the year goes on.
CREATE TEMPORARY VIEW placed AS
SELECT n + 100000 AS order_id, pmod(hash(n), 900) AS customer_id,
    DATE '2026-01-01' + CAST(floor(pow(n / 90000, 0.8) * 120) AS INT) AS order_date,
    CAST(4 + pmod(hash(n, 1), 24000) / 100 AS DECIMAL(10,2)) AS amount,
    array('new', 'paid', 'shipped', 'shipped')[pmod(hash(n, 2), 4)] AS state,
    array('eu', 'eu', 'eu', 'eu', 'us', 'us', 'apac')[pmod(hash(n, 3), 7)] AS region
FROM range(90000) AS numbers(n);

-- January arrives in three loads, which a compaction joins.
INSERT INTO shop.orders SELECT *, NULL FROM placed WHERE order_date < '2026-01-11';
INSERT INTO shop.orders SELECT *, NULL FROM placed WHERE order_date BETWEEN '2026-01-11' AND '2026-01-20';
INSERT INTO shop.orders SELECT *, NULL FROM placed WHERE order_date BETWEEN '2026-01-21' AND '2026-01-31';
CALL system.rewrite_data_files('shop.orders', options => map('rewrite-all', 'true'));
ALTER TABLE shop.orders CREATE TAG january;

-- The schema changes, and no file does.
ALTER TABLE shop.orders RENAME COLUMN state TO status;
ALTER TABLE shop.orders DROP COLUMN fax;
ALTER TABLE shop.orders ADD COLUMN channel STRING;
ALTER TABLE shop.orders ALTER COLUMN customer_id TYPE BIGINT;
CREATE TEMPORARY VIEW sold AS SELECT *, array('web', 'app', 'store')[order_id % 3] AS channel FROM placed;
INSERT INTO shop.orders SELECT * FROM sold WHERE month(order_date) = 2;

-- A branch tries new prices, while main goes on.
ALTER TABLE shop.orders CREATE BRANCH repricing WITH SNAPSHOT RETENTION 3 SNAPSHOTS;
UPDATE shop.orders.branch_repricing SET amount = amount * 1.05 WHERE region = 'apac' AND order_date >= '2026-02-25';

-- From March on, each region has files of its own.
ALTER TABLE shop.orders ADD PARTITION FIELD region;
ALTER TABLE shop.orders WRITE ORDERED BY order_date;
INSERT INTO shop.orders SELECT * FROM sold WHERE month(order_date) = 3;
DELETE FROM shop.orders.branch_repricing WHERE amount < 5;

-- Deletes write deletion vectors, and leave the data files alone.
DELETE FROM shop.orders WHERE status = 'new' AND order_date < '2026-01-25';
ALTER TABLE shop.orders CREATE TAG first_quarter;

-- April trickles in as small files.
INSERT INTO shop.orders SELECT * FROM sold WHERE order_date BETWEEN '2026-04-01' AND '2026-04-06';
INSERT INTO shop.orders SELECT * FROM sold WHERE order_date BETWEEN '2026-04-07' AND '2026-04-12';
ALTER TABLE shop.orders CREATE BRANCH audit WITH SNAPSHOT RETENTION 2 SNAPSHOTS;
INSERT INTO shop.orders SELECT * FROM sold WHERE order_date BETWEEN '2026-04-13' AND '2026-04-18';
DELETE FROM shop.orders.branch_audit WHERE amount > 243.5;
INSERT INTO shop.orders SELECT * FROM sold WHERE order_date BETWEEN '2026-04-19' AND '2026-04-24';
INSERT INTO shop.orders SELECT * FROM sold WHERE order_date BETWEEN '2026-04-25' AND '2026-04-30';
DELETE FROM shop.orders WHERE customer_id BETWEEN 10 AND 19;

CREATE VIEW shop.revenue AS
SELECT region, trunc(order_date, 'month') AS month, count(*) AS orders, sum(amount) AS revenue
FROM shop.orders
GROUP BY ALL;

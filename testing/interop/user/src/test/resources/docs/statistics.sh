serac sql -e "CREATE TABLE sales.orders PARTITIONED BY (customer_id) AS SELECT 1 AS customer_id, named_struct('country', 'NO') AS address"

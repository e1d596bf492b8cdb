serac sql -e "CREATE TABLE sales.orders AS SELECT 1 AS id; INSERT OVERWRITE sales.orders VALUES (2)"

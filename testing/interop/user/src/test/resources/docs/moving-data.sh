serac sql -e "CREATE TABLE sales.orders (id INT, region STRING) PARTITIONED BY (region);
    CREATE TABLE sales.returns LOCATION '/data/warehouse/returns' AS SELECT 1 AS id;
    CREATE TABLE old.orders LOCATION '/data/old' AS SELECT 1 AS id"
mkdir -p /data/orders/region=eu /mnt/restored
cp /data/old/data/*.parquet /data/orders/region=eu
cp -r /data/old /mnt/restored/orders

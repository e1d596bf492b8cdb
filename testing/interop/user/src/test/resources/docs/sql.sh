serac sql -e "CREATE TABLE t (id INT, region STRING, stale BOOLEAN, address STRUCT<city: STRING>) PARTITIONED BY (region);
    INSERT INTO t (id, region) VALUES (0, 'eu'); ALTER TABLE t CREATE BRANCH audit; CREATE TABLE source AS FROM t"
mkdir in
find warehouse -name '*.parquet' -exec cp {} in \;
snapshot=$(serac sql --format csv -e 'SELECT snapshot_id FROM t.snapshots' | tail -1)
adapt() { sed "s/8744736658442914487/$snapshot/; s/2026-03-01 12:00:00/$(date -u -d '1 second' '+%F %T')/"; }

serac sql -e "CREATE TABLE db.trips AS SELECT 1 AS id; CREATE TABLE db.archive AS SELECT 1 AS id"

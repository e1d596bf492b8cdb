serac sql -e "CREATE TABLE db.trips (driver STRING, started TIMESTAMP, city STRING, lat DOUBLE, lon DOUBLE);
    INSERT INTO db.trips VALUES ('a', now(), 'Oslo', 59.9, 10.7); INSERT INTO db.trips VALUES ('b', now(), 'Oslo', 59.8, 10.8)"

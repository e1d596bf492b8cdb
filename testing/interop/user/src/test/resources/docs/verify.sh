serac sql -e "CREATE TABLE db.trips (id INT); INSERT INTO db.trips VALUES (1), (2); INSERT INTO db.trips VALUES (3), (4)"

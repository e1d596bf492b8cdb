package dev.serac.interop.stores;

import dev.serac.Serac;
import dev.serac.core.internal.storage.remote.StorageRouter;
import dev.serac.interop.peer.SparkPeer;
import dev.serac.services.Bucket;
import dev.serac.services.FaultyProxy;
import dev.serac.services.Postgres;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A catalog {@code prod} in a new PostgreSQL database, whose warehouse is a bucket. */
record Lake(Bucket bucket, Postgres.Database database, Path temp) {
    Lake(Bucket bucket, Path temp) {
        this(bucket, Postgres.newDatabase(), temp);
    }

    String warehouse() {
        return bucket.location() + "/warehouse";
    }

    Serac.Builder serac() {
        return serac(bucket.properties());
    }

    Serac.Builder serac(FaultyProxy proxy) {
        return serac(bucket.properties(proxy));
    }

    SparkPeer spark() {
        Map<String, String> properties = with(bucket.properties());
        properties.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
        return SparkPeer.on(properties, "prod");
    }

    StorageRouter storage() {
        return new StorageRouter(bucket.properties(), temp);
    }

    private Serac.Builder serac(Map<String, String> storage) {
        Serac.Builder builder = Serac.builder(temp.resolve("unused"))
                .catalog("prod")
                .tempFolder(temp)
                .cacheFolder(temp.resolve("cache"))
                .notices(notice -> {});
        with(storage).forEach(builder::property);
        return builder;
    }

    private Map<String, String> with(Map<String, String> storage) {
        Map<String, String> properties = new HashMap<>(storage);
        properties.putAll(database.properties());
        properties.put("warehouse", warehouse());
        return properties;
    }
}

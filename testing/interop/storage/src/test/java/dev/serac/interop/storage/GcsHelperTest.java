package dev.serac.interop.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.storage.StorageOptions;
import com.google.cloud.storage.contrib.nio.testing.LocalStorageHelper;
import dev.serac.core.internal.storage.StorageContract;
import dev.serac.core.internal.storage.StoreKind;
import dev.serac.core.internal.storage.remote.ObjectStore;
import dev.serac.core.internal.storage.remote.StorageRouter;
import dev.serac.error.DamagedFileException;
import dev.serac.storage.gcs.internal.GcsStore;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

/** On Google's in-process helper, which stands below the SDK in place of HTTP. */
class GcsHelperTest extends StorageContract {
    private static final Logger SDK_LOG = Logger.getLogger("com.google.api.client.googleapis.services");

    static {
        // The helper makes it warn of a missing application name at each read.
        SDK_LOG.setLevel(Level.SEVERE);
    }

    @Override
    protected void open() {
        StorageOptions helper = LocalStorageHelper.customOptions(false);
        ObjectStore.Provider provider = new ObjectStore.Provider() {
            @Override
            public StoreKind kind() {
                return StoreKind.GCS;
            }

            @Override
            public ObjectStore open() {
                return new GcsStore(helper::toBuilder);
            }
        };
        Map<String, String> properties = Map.of(
                "gcs.no-auth", "true",
                "gcs.service.host", "http://127.0.0.1",
                "gcs.channel.write.chunk-size-bytes", String.valueOf(PART));
        storage = new StorageRouter(properties, temp, List.of(provider), wait -> {});
        root = "gs://bucket";
    }

    /** The helper checks the condition only of an upload in chunks. {@link GcsOverHttpTest} has the whole of this test. */
    @Test
    @Override
    protected void neverReplacesAFile() {
        String file = create("file", "first");
        assertThatThrownBy(() -> storage.put(staged(LARGE), file)).hasMessageContaining("AlreadyExists");
        assertThat(storage.read(file)).asString().isEqualTo("first");
    }

    /** The helper answers a range beyond the end in full. {@link GcsOverHttpTest} has the whole of this test. */
    @Test
    @Override
    protected void aRangeBeyondTheEndIsDamage() {
        String file = create("file", "0123456789");
        assertThatThrownBy(() -> storage.read(file, 11, 0)).isInstanceOf(DamagedFileException.class);
    }
}

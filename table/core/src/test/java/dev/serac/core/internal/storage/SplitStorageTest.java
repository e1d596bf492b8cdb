package dev.serac.core.internal.storage;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SplitStorageTest {
    @Test
    void eachSideDeletesItsOwnFilesInOneCall() {
        Storage split = new SplitStorage("s3://b/t", refusing("inside"), refusing("outside"));
        assertThat(split.deleteAll(List.of("s3://b/t/1", "s3://b/tt/2", "s3://b/t/3")))
                .isEqualTo(Map.of(
                        "s3://b/t/1", "inside, one of 2",
                        "s3://b/tt/2", "outside, one of 1",
                        "s3://b/t/3", "inside, one of 2"));
    }

    private static Storage refusing(String side) {
        return new RoutingStorage() {
            @Override
            protected Storage storeOf(String location) {
                throw new AssertionError("A single call for " + location);
            }

            @Override
            public Map<String, String> deleteAll(Collection<String> locations) {
                return locations.stream().collect(toMap(file -> file, file -> side + ", one of " + locations.size()));
            }
        };
    }
}

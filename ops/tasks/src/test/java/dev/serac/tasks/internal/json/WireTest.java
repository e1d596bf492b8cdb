package dev.serac.tasks.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Types;
import dev.serac.tasks.internal.WireRunner;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class WireTest {
    private record Holder(Object value) {}

    private record Declared(Double ratio, float share, char mark, Set<FileContent> kinds, Bytes bound, Holder held) {
        Declared(Holder held) {
            this(null, 0, ' ', null, null, held);
        }
    }

    private record Empty() {}

    private static final class Tally implements Portable {
        private final long[] counts = new long[2];
        private final transient List<String> scratch = List.of("own");
        private Tally next;

        private Tally() {}
    }

    @Test
    void everyKindOfValueComesBackEqual() {
        List<Object> values = Arrays.asList(
                null,
                true,
                Long.MIN_VALUE,
                Integer.MAX_VALUE,
                Float.NaN,
                Double.NaN,
                Double.NEGATIVE_INFINITY,
                1L,
                "",
                Bytes.fromHex(""),
                new Empty(),
                EnumSet.of(FileContent.DATA),
                Collections.singletonMap(null, null),
                new Declared(null),
                new Declared(
                        Double.NaN, -0f, '\0', EnumSet.allOf(FileContent.class), Bytes.fromHex("01"), new Holder(1L)),
                -0.0,
                Double.MIN_VALUE,
                0.1f,
                new BigDecimal("-1.500"),
                new UUID(-1, 2),
                Bytes.fromHex("00ff"),
                '\t',
                Instant.MIN,
                "half a pair \ud83d, \0 and \"",
                List.of("list", 1L),
                Set.of(Types.decimal(38, 2), Types.list(Types.STRING)),
                Map.of(new Partition(1, Arrays.asList(null, 3)), FileContent.DATA),
                SortedIdMap.of(Map.of(7, 8L)));

        assertThat(WireRunner.revived(new Holder(values))).isEqualTo(new Holder(values));
    }

    @Test
    void whatIsSharedIsWrittenOnce() {
        Holder shared = new Holder("x".repeat(1000));
        List<Holder> many = Collections.nCopies(100, shared);

        assertThat(new Wire().write(many).length).isLessThan(3000);
        assertThat(WireRunner.revived(many)).isEqualTo(many);
    }

    @Test
    void aPortableClassTravelsAsItsFields() {
        Tally tally = new Tally();
        tally.next = new Tally();
        tally.next.counts[1] = 7;

        Tally revived = WireRunner.revived(tally);

        assertThat(revived.next.counts).containsExactly(0, 7);
        assertThat(revived.scratch).containsExactly("own");
    }

    @Test
    void readingMakesNoOtherClass() {
        for (Class<?> type : List.of(LocalStorage.class, StringBuilder.class)) {
            assertThatThrownBy(() -> new Wire().read(("{\"value\": [\"" + type.getName() + "\", {}]}").getBytes(UTF_8)))
                    .hasMessageContaining("cannot be part of a task");
        }
    }

    @Test
    void whatIsNoPlainValueIsRefused() {
        for (Object value : List.of(new LocalStorage(), Path.of("file").toFile(), (Runnable) () -> {})) {
            assertThatThrownBy(() -> new Wire().write(new Holder(value)))
                    .hasMessageContaining("cannot be part of a task");
        }
    }
}

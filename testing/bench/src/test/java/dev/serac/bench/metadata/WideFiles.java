package dev.serac.bench.metadata;

import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;

/** Data files that exist only in manifests, with full statistics of 20 columns. A file's number decides all about it. */
final class WideFiles {
    private static final long IDS_PER_FILE = 1_000_000;
    private static final int FILES_PER_DAY = 500;
    private static final List<Type> OTHER_TYPES = List.of(Types.LONG, Types.STRING, Types.INT, Types.DOUBLE);

    /** The filter is on two columns that no partition tells of, and passes about one file in a hundred. */
    static final long FIRST_WANTED_ID = Sizes.FILES / 2 * IDS_PER_FILE;

    static final long LAST_WANTED_ID = FIRST_WANTED_ID + Sizes.FILES / 50 * IDS_PER_FILE;
    static final double LEAST_WANTED_AMOUNT = 1500;

    static final List<Field> COLUMNS = IntStream.rangeClosed(1, 20)
            .mapToObj(id -> switch (id) {
                case 1 -> Field.optional("id", Types.LONG).withId(id);
                case 2 -> Field.optional("day", Types.DATE).withId(id);
                case 3 -> Field.optional("amount", Types.DOUBLE).withId(id);
                default -> Field.optional("c" + id, OTHER_TYPES.get(id % 4)).withId(id);
            })
            .toList();

    private WideFiles() {}

    static ContentFile of(int number) {
        SplittableRandom random = new SplittableRandom(number);
        int day = (int) LocalDate.of(2022, 1, 1).toEpochDay() + number / FILES_PER_DAY;
        long rows = random.nextLong(IDS_PER_FILE / 2, IDS_PER_FILE);
        Map<Integer, Long> sizes = new TreeMap<>();
        Map<Integer, Long> values = new TreeMap<>();
        Map<Integer, Long> nulls = new TreeMap<>();
        Map<Integer, Long> nans = new TreeMap<>();
        Map<Integer, Bytes> lower = new TreeMap<>();
        Map<Integer, Bytes> upper = new TreeMap<>();
        for (Field column : COLUMNS) {
            int id = column.id();
            sizes.put(id, random.nextLong(rows, 2 * rows));
            values.put(id, rows);
            nulls.put(id, id % 5 == 0 ? random.nextLong(1000) : 0);
            if (column.type().equals(Types.DOUBLE)) {
                nans.put(id, 0L);
            }
            List<Object> bounds = switch (id) {
                case 1 -> List.of(number * IDS_PER_FILE, number * IDS_PER_FILE + rows - 1);
                case 2 -> List.of(day, day);
                default -> boundsOf(column.type(), random);
            };
            lower.put(id, Bytes.wrap(ValueBytes.encode(bounds.get(0))));
            upper.put(id, Bytes.wrap(ValueBytes.encode(bounds.get(1))));
        }
        return new ContentFile(
                FileContent.DATA,
                "file:///lake/warehouse/db/events/data/day=" + LocalDate.ofEpochDay(day) + "/"
                        + new UUID(random.nextLong(), random.nextLong()) + ".parquet",
                FileFormat.PARQUET,
                new Partition(0, List.of(day)),
                rows,
                sizes.values().stream().mapToLong(Long::longValue).sum(),
                new Metrics(
                        SortedIdMap.of(sizes),
                        SortedIdMap.of(values),
                        SortedIdMap.of(nulls),
                        SortedIdMap.of(nans),
                        SortedIdMap.of(lower),
                        SortedIdMap.of(upper)),
                new ContentFile.Layout(List.of(4L), 0, null),
                ContentFile.DeleteScope.NONE,
                null);
    }

    /** Over many rows, a column's least and greatest values lie near the ends of its domain. */
    private static List<Object> boundsOf(Type type, SplittableRandom random) {
        return switch (type.kind()) {
            case LONG -> List.of(random.nextLong(100), 10_000_000 - random.nextLong(100));
            case INT -> List.of(0, 100 - random.nextInt(3));
            case DOUBLE -> List.of(random.nextInt(100) / 100.0, 1000 + random.nextInt(100_000) / 100.0);
            default -> List.of("aardvark " + random.nextInt(100), "zucchini " + random.nextInt(100));
        };
    }
}

package dev.serac.format.internal.manifest;

import dev.serac.format.internal.avro.AvroInput;
import dev.serac.format.internal.avro.AvroType;
import dev.serac.format.internal.metrics.SortedIdMap;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** Decodes the maps of statistics in one manifest. They are most of its bytes, so what is not wanted is only stepped over. */
final class StatisticsReader {
    private static final int MOST_REMEMBERED_IDS = 1 << 16;

    private final IntPredicate statisticsOf;
    private final SortedIdMap.Builder<Object> kept = new SortedIdMap.Builder<>();
    private boolean[] wanted = new boolean[64];
    private boolean[] unwanted = new boolean[64];

    StatisticsReader(IntPredicate statisticsOf) {
        this.statisticsOf = statisticsOf;
    }

    SortedIdMap<Object> read(AvroType type, AvroInput in) {
        if (type.kind() != AvroType.Kind.ARRAY) {
            type.read(in);
            return SortedIdMap.empty();
        }
        AvroType valueType = type.items().members().get(1).type();
        boolean ofBytes = valueType.kind() == AvroType.Kind.BYTES;
        boolean skippable = ofBytes || valueType.kind() == AvroType.Kind.LONG;
        for (int count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
            for (int left = count; left > 0; left--) {
                left = skippable ? in.skipPairs(left, unwanted, ofBytes) : left;
                if (left > 0) {
                    readPair(valueType, in);
                }
            }
        }
        return kept.drain();
    }

    private void readPair(AvroType valueType, AvroInput in) {
        int id = in.readInt();
        if (isWanted(id)) {
            Object value = valueType.read(in);
            if (value != null) {
                kept.put(id, value instanceof Integer narrow ? Long.valueOf(narrow) : value);
            }
        } else if (valueType.kind() == AvroType.Kind.LONG) {
            in.readLong();
        } else if (valueType.kind() == AvroType.Kind.BYTES) {
            in.skip(in.readInt());
        } else {
            valueType.read(in);
        }
    }

    private boolean isWanted(int id) {
        boolean judged = id >= 0 && id < wanted.length && (wanted[id] || unwanted[id]);
        return judged ? wanted[id] : judge(id);
    }

    private boolean judge(int id) {
        boolean verdict = statisticsOf.test(id);
        if (id >= 0 && id < MOST_REMEMBERED_IDS) {
            if (id >= wanted.length) {
                wanted = Arrays.copyOf(wanted, 2 * id);
                unwanted = Arrays.copyOf(unwanted, 2 * id);
            }
            (verdict ? wanted : unwanted)[id] = true;
        }
        return verdict;
    }
}

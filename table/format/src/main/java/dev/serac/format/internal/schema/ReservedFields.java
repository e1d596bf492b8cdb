package dev.serac.format.internal.schema;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.List;

/** The fields whose ids the spec keeps for itself. */
public final class ReservedFields {
    public static final Field FILE = Field.optional("_file", Types.STRING).withId(2147483646);
    public static final Field POSITION = Field.optional("_pos", Types.LONG).withId(2147483645);
    public static final Field SPEC_ID = Field.optional("_spec_id", Types.INT).withId(2147483643);
    public static final Field ROW_ID = Field.optional("_row_id", Types.LONG).withId(2147483540);
    public static final Field LAST_UPDATED =
            Field.optional("_last_updated_sequence_number", Types.LONG).withId(2147483539);
    public static final Field DELETE_PATH =
            Field.required("file_path", Types.STRING).withId(2147483546);
    public static final Field DELETE_POSITION =
            Field.required("pos", Types.LONG).withId(2147483545);

    public static final List<Field> LINEAGE = List.of(ROW_ID, LAST_UPDATED);
    public static final List<Field> POSITION_DELETE = List.of(DELETE_PATH, DELETE_POSITION);
    public static final int PARTITION_ID = 2147483642;

    private ReservedFields() {}

    public static Field partition(Type.Struct type) {
        return Field.optional("_partition", type).withId(PARTITION_ID);
    }

    public static boolean isReserved(int fieldId) {
        return fieldId > Integer.MAX_VALUE - 200;
    }
}

package dev.serac.format.internal;

import dev.serac.error.InvalidInputException;
import dev.serac.schema.Field;
import java.util.List;

/** Bounds that lie far above real use, so that input beyond them gets a quick refusal and cannot exhaust the stack or the heap. */
public final class Limits {
    public static final int STATEMENT_CHARACTERS = 32 << 20;
    /** Of brackets in SQL, and of conditions in a filter. */
    public static final int EXPRESSION_DEPTH = 200;

    public static final int TYPE_DEPTH = 50;
    public static final int JSON_DEPTH = 1000;
    /** Of a metadata file, a block of a manifest, or a Puffin footer or blob. */
    public static final int DECOMPRESSED_BYTES = 1 << 30;

    private Limits() {}

    /** For the parts of a nested type. */
    public static void checkDepth(List<Field> children) {
        if (depthOf(children) > TYPE_DEPTH) {
            throw new InvalidInputException(
                    "Types nest more than " + TYPE_DEPTH + " deep. Flatten the column, or use a variant.");
        }
    }

    private static int depthOf(List<Field> children) {
        int deepest = 0;
        for (Field child : children) {
            deepest = Math.max(
                    deepest, child.type().isNested() ? depthOf(child.type().children()) : 0);
        }
        return deepest + 1;
    }
}

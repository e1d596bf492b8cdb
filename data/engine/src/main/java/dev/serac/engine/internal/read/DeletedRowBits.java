package dev.serac.engine.internal.read;

import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.schema.Types;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A bit for each row of a group's files, laid end to end and set where the row is hidden. The engine copies a constant for every
 * 2,048 rows, so the bits reach it in pieces, among which a tree of CASEs chooses.
 */
final class DeletedRowBits {
    private static final long MOST_BITS_IN_A_PIECE = 1 << 20;

    private final Workspace workspace;
    private final List<FileGroup.Member> files;
    private final long[] starts;
    private final byte[] bits;

    /** @param positions for each of the files */
    DeletedRowBits(Workspace workspace, List<FileGroup.Member> files, List<PositionSet> positions) {
        this.workspace = workspace;
        this.files = files;
        this.starts = RowMatcher.startsOf(
                files.stream().map(member -> member.task().file()).toList());
        this.bits = new byte[(int) (starts[files.size()] / 8 + 1)];
        for (int file = 0; file < files.size(); file++) {
            long start = starts[file];
            long count = starts[file + 1] - start;
            positions.get(file).forEach(position -> {
                // A position past the end of its file must not hide a row of the next.
                if (position < count) {
                    bits[(int) ((start + position) >> 3)] |= (byte) (0x80 >> ((start + position) & 7));
                }
            });
        }
    }

    /** An expression for the row's bit. */
    String bit() {
        return bit(0, files.size(), 0, starts[files.size()]);
    }

    /** For the rows between two bits, which are those of some whole files, or a part of one. */
    private String bit(int fromFile, int toFile, long fromBit, long toBit) {
        if (toBit - fromBit <= MOST_BITS_IN_A_PIECE && toFile - fromFile <= Sql.MOST_TO_PICK_FROM) {
            return piece(fromFile, toFile, fromBit, toBit);
        }
        if (toFile - fromFile == 1) {
            long middle = (fromBit + toBit) / 2;
            return Sql.either(
                    "file_row_number < " + (middle - bitOfFirstRow(fromFile)),
                    bit(fromFile, toFile, fromBit, middle),
                    bit(fromFile, toFile, middle, toBit));
        }
        int middle = (fromFile + toFile) / 2;
        return Sql.either(
                "file_index < " + middle,
                bit(fromFile, middle, fromBit, starts[middle]),
                bit(middle, toFile, starts[middle], toBit));
    }

    private String piece(int fromFile, int toFile, long fromBit, long toBit) {
        int firstByte = (int) (fromBit >> 3);
        String variable = workspace.newName("hidden");
        workspace.execute("SET VARIABLE " + variable + " = CAST(CAST(? AS BLOB) AS BIT)", (Object)
                Arrays.copyOfRange(bits, firstByte, (int) (toBit >> 3) + 1));
        List<Long> offsets = IntStream.range(fromFile, toFile)
                .mapToObj(file -> bitOfFirstRow(file) - 8L * firstByte)
                .toList();
        return "get_bit(getvariable('" + variable + "'), CAST("
                + Sql.pick(Types.LONG, offsets, "file_index - " + fromFile) + " + file_row_number AS INTEGER))";
    }

    /** A slice of a remote file may start after the file's first row. */
    private long bitOfFirstRow(int file) {
        return starts[file] + files.get(file).firstRow();
    }
}

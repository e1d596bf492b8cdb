package dev.serac.transfer.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The engine met something that it may not read by itself. Nothing has been written. */
public final class RowByRowRequired extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final Pattern CELL = Pattern.compile("Not plain: (\\p{XDigit}*) (\\p{XDigit}*)\\.");

    /** Beyond this, a cell is text whatever follows. */
    private static final int LONGEST_CELL = 1000;

    RowByRowRequired(@Nullable Throwable cause) {
        this(String.valueOf(cause), cause);
    }

    /** By this, one that was thrown on another machine is made again. */
    public RowByRowRequired(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** SQL that fails, and names the cell. */
    static String at(String key, String cell) {
        return "error('Not plain: " + HexFormat.of().formatHex(key.getBytes(UTF_8)) + " ' || hex(left(" + cell + ", "
                + LONGEST_CELL + ")) || '.')";
    }

    /** The key and text of the cell that was not plain, if that was the cause. */
    public Optional<Map.Entry<String, String>> cell() {
        Matcher found = CELL.matcher(String.valueOf(getMessage()));
        return found.find() ? Optional.of(Map.entry(text(found.group(1)), text(found.group(2)))) : Optional.empty();
    }

    private static String text(String hex) {
        return new String(HexFormat.of().parseHex(hex), UTF_8);
    }
}

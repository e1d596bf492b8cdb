package dev.serac.cli.internal.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;

/** History in a file that only its owner can read. What may hold a secret can be recalled in its session, and is not stored. */
final class PrivateHistory extends DefaultHistory {
    static final int ENTRIES = 5000;

    private static final Pattern SECRET = Pattern.compile(
            "secret|passw|passphrase|pwd|token|credential|authorization|bearer|signature|connection.?string|[?&]sig=|://[^/\\s]*@"
                    + "|(api|access|account|private|encryption|sse|shared|footer).?key",
            Pattern.CASE_INSENSITIVE);

    /** Makes the file, or takes others' rights on it away. */
    static Path file() throws IOException {
        Map<String, String> variables = System.getenv();
        Path state = Path.of(variables.getOrDefault("XDG_STATE_HOME", ""));
        Path home = Path.of(variables.getOrDefault("HOME", System.getProperty("user.home")));
        return secured((state.isAbsolute() ? state : home.resolve(".local/state")).resolve("serac/history"));
    }

    static Path secured(Path file) throws IOException {
        Path folder = Files.createDirectories(file.getParent());
        // On Windows, a user's profile is private already.
        if (Files.getFileAttributeView(folder, PosixFileAttributeView.class) != null) {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            Files.write(file, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        }
        return file;
    }

    /** Without a literal or a value there is only a name, such as a column that is called token. */
    static boolean mayHoldSecret(String entry) {
        return SECRET.matcher(entry).find() && entry.chars().anyMatch(c -> "'\"`$=:".indexOf(c) >= 0);
    }

    @Override
    public boolean isPersistable(Entry entry) {
        return !mayHoldSecret(entry.line());
    }
}

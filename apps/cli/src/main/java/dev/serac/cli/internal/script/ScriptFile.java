package dev.serac.cli.internal.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.dialect.internal.syntax.ArrivingScript;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import dev.serac.transfer.internal.file.InputBytes;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file of SQL, or a pipe as its statements arrive. It is UTF-8 or, with a byte-order mark, UTF-16: guessing another encoding could
 * store wrong text.
 */
public final class ScriptFile implements Closeable {
    /** What is at hand is read before any of it runs, so that a wrong encoding stops the whole script. This bounds that for a pipe. */
    private static final int MOST_AHEAD = 1 << 24;

    private final String shown;
    private final InputStream bytes;
    private final boolean regular;
    private final ArrivingScript script = new ArrivingScript();
    private final char[] buffer = new char[1 << 16];
    private @Nullable Reader reader;
    private boolean ended;

    private ScriptFile(String shown, InputStream bytes, boolean regular) {
        this.shown = shown;
        this.bytes = bytes;
        this.regular = regular;
    }

    public static ScriptFile open(String name, InputStream standardInput) {
        if (name.equals("-")) {
            return new ScriptFile("Standard input", standardInput, false);
        }
        Path path = Path.of(name);
        if (Files.notExists(path)) {
            throw new NotFoundException(ErrorCode.PATH_NOT_FOUND, "The file " + name + " does not exist.");
        }
        try {
            // A channel's stream cannot tell how much of a named pipe is at hand.
            return new ScriptFile(name, new FileInputStream(name), Files.isRegularFile(path));
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    /** All the text of a file. */
    public static String read(String name) {
        try (ScriptFile file = open(name, InputStream.nullInputStream())) {
            return file.text(true);
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    /** Waits for more text, and gives the statements that it completes. Empty once all have been given. */
    public Optional<Script> next() {
        if (ended) {
            return Optional.empty();
        }
        String text = text(regular);
        return Optional.of(ended ? script.end(text) : script.add(text));
    }

    /** @param all whether to wait for the end, and not only take what is at hand */
    private String text(boolean all) {
        try {
            if (reader == null) {
                reader = InputBytes.text(bytes, UTF_8);
            }
            StringBuilder text = new StringBuilder();
            do {
                int count = reader.read(buffer);
                ended = count < 0;
                text.append(buffer, 0, Math.max(count, 0));
            } while (!ended && (all || (reader.ready() && text.length() < MOST_AHEAD)));
            if (text.indexOf("\0") >= 0) {
                throw new CharacterCodingException();
            }
            // DOS editors end a file with Ctrl-Z.
            boolean marked = !text.isEmpty() && text.charAt(text.length() - 1) == '\u001A';
            return text.substring(0, text.length() - (marked ? 1 : 0));
        } catch (CharacterCodingException e) {
            throw new InvalidInputException(shown + " is not UTF-8 text. Save it as UTF-8.", e);
        } catch (IOException e) {
            throw unreadable(shown, e);
        }
    }

    private static StorageException unreadable(String shown, IOException cause) {
        return new StorageException("Cannot read " + shown + ": " + cause.getMessage() + ".", cause);
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}

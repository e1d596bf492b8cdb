package dev.serac.cli.internal.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import dev.serac.transfer.internal.file.InputBytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a file of SQL. It is UTF-8 or, with a byte-order mark, UTF-16: guessing another encoding could store wrong text. */
public final class ScriptFile {
    private ScriptFile() {}

    public static String read(String name, InputStream standardInput) {
        String shown = name.equals("-") ? "Standard input" : name;
        try {
            byte[] bytes = name.equals("-") ? standardInput.readAllBytes() : Files.readAllBytes(Path.of(name));
            StringWriter whole = new StringWriter();
            InputBytes.text(new ByteArrayInputStream(bytes), UTF_8).transferTo(whole);
            String text = whole.toString();
            if (text.indexOf('\0') >= 0) {
                throw new CharacterCodingException();
            }
            // DOS editors end a file with Ctrl-Z.
            return text.endsWith("\u001A") ? text.substring(0, text.length() - 1) : text;
        } catch (CharacterCodingException e) {
            throw new InvalidInputException(shown + " is not UTF-8 text. Save it as UTF-8.", e);
        } catch (NoSuchFileException e) {
            throw new NotFoundException(ErrorCode.PATH_NOT_FOUND, "The file " + name + " does not exist.", e);
        } catch (IOException e) {
            throw new StorageException("Cannot read " + shown + ": " + e.getMessage() + ".", e);
        }
    }
}

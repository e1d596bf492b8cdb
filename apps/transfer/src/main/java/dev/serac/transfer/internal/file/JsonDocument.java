package dev.serac.transfer.internal.file;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.transfer.internal.value.JsonValues;
import dev.serac.transfer.internal.value.NamedValues;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** The rows of JSON that is arrays of objects, or objects that span lines. Nothing after a fault of syntax can be trusted. */
final class JsonDocument implements SourceRows {
    static final String NO_OBJECT = "A row must be a JSON object.";

    private final String name;
    private final JsonParser parser;
    private boolean inArray;

    JsonDocument(String name, Reader text) throws IOException {
        this.name = name;
        this.parser = JsonValues.FACTORY.createParser(text);
    }

    @Override
    public @Nullable SourceRow next() throws IOException {
        try {
            JsonToken token = parser.nextToken();
            while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
                inArray = !inArray;
                token = parser.nextToken();
            }
            if (token == null) {
                return null;
            }
            long line = parser.currentTokenLocation().getLineNr();
            Object value = JsonValues.read(parser);
            return value instanceof NamedValues members
                    ? new SourceRow(line, members, null, null)
                    : SourceRow.malformed(line, JsonValues.write(value), NO_OBJECT);
        } catch (JsonProcessingException e) {
            JsonLocation at = parser.currentLocation();
            throw new InvalidInputException(
                    ErrorCode.MALFORMED_RECORD_IN_PARSING,
                    name + ", line " + at.getLineNr() + ", character " + at.getColumnNr() + ": this is not JSON: "
                            + JsonValues.problem(e) + ". Mend the file.",
                    e);
        }
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}

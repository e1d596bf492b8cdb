package dev.serac.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ErrorCodeTest {
    @Test
    void theManualListsEveryCodeWithItsSqlState() throws IOException {
        Pattern code = Pattern.compile("`([A-Z0-9_]+)`");
        List<String> listed = Files.readAllLines(Path.of("../../docs/errors.md")).stream()
                .filter(line -> line.startsWith("| `"))
                .map(line -> line.split("\\|"))
                .flatMap(cells -> code.matcher(cells[1]).results().map(found -> found.group(1) + cells[2]))
                .toList();

        assertThat(listed)
                .containsExactlyInAnyOrderElementsOf(Stream.of(ErrorCode.values())
                        .map(each -> each + " `" + each.sqlState() + "` ")
                        .toList());
    }

    @Test
    void eachKindOfExceptionHasAGeneralCode() {
        assertThat(List.of(
                        new InvalidInputException(""),
                        new NotFoundException(""),
                        new AlreadyExistsException(""),
                        new UnsupportedFeatureException(""),
                        new CommitConflictException(""),
                        new CommitUnknownException("", null),
                        new StorageException("", null),
                        new DamagedFileException("", ""),
                        new CancelledException()))
                .extracting(SeracException::code)
                .containsExactly(
                        ErrorCode.INVALID_INPUT,
                        ErrorCode.OBJECT_NOT_FOUND,
                        ErrorCode.OBJECT_ALREADY_EXISTS,
                        ErrorCode.UNSUPPORTED_FEATURE,
                        ErrorCode.COMMIT_CONFLICT,
                        ErrorCode.COMMIT_STATE_UNKNOWN,
                        ErrorCode.STORAGE_FAILURE,
                        ErrorCode.DAMAGED_FILE,
                        ErrorCode.OPERATION_CANCELED);
    }

    @Test
    void theCodeIsShownAtTheEndOfTheFirstLine() {
        assertThat(new InvalidInputException(ErrorCode.PARSE_SYNTAX_ERROR, "Wrong.\nSELEKT\n^").messageWithCode())
                .isEqualTo("Wrong. [PARSE_SYNTAX_ERROR]\nSELEKT\n^");
        assertThat(new CancelledException().messageWithCode()).isEqualTo("Cancelled. [OPERATION_CANCELED]");
    }
}

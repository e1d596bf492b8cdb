package dev.serac.spark.internal.isolated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.error.AlreadyExistsException;
import dev.serac.error.CancelledException;
import dev.serac.error.CommitConflictException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.DamagedFileException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureTest {
    @Test
    void anExecutorsErrorReachesTheDriverWithItsClassAndCode() {
        for (SeracException sent : List.of(
                new UnsupportedFeatureException("Encrypted."),
                new InvalidInputException(ErrorCode.NOT_NULL_ASSERT_VIOLATION, "NULL."),
                new NotFoundException(ErrorCode.PATH_NOT_FOUND, "Missing."),
                new AlreadyExistsException(ErrorCode.PATH_ALREADY_EXISTS, "Taken."),
                new StorageException(ErrorCode.ACCESS_DENIED, "Denied.", null),
                new CommitConflictException("Late."),
                new CommitUnknownException("Unknown.", null),
                new DamagedFileException("a.parquet", "it is cut short"),
                new CancelledException())) {
            RuntimeException received = afterTheTrip(sent);

            assertThat(received).hasSameClassAs(sent).hasMessageStartingWith(sent.getMessage());
            assertThat(((SeracException) received).code()).isEqualTo(sent.code());
        }
    }

    @Test
    void aLackOfMemoryGetsAdviceForSpark() {
        assertThat(afterTheTrip(new StorageException(ErrorCode.UNABLE_TO_ACQUIRE_MEMORY, "Any words.", null)))
                .hasMessageContaining("spark.executor.memoryOverhead");
    }

    private static RuntimeException afterTheTrip(SeracException sent) {
        return Failure.ofJob(new IllegalStateException(Failure.of(sent).forSpark()));
    }
}

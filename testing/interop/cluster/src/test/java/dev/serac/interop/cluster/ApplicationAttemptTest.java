package dev.serac.interop.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.spark.internal.host.ApplicationAttempt;
import org.junit.jupiter.api.Test;

class ApplicationAttemptTest {
    @Test
    void onlyTheFirstAttemptRunsTheCommand() {
        assertThat(ApplicationAttempt.refusal(null)).isEmpty();
        assertThat(ApplicationAttempt.refusal("1")).isEmpty();
        assertThat(ApplicationAttempt.refusal("appattempt_17_0002_000001")).isEmpty();
        assertThat(ApplicationAttempt.refusal("11")).isPresent();
        assertThat(ApplicationAttempt.refusal("2").orElseThrow()).contains("attempt 2", "may have committed");
    }
}

package dev.serac.server.internal.confine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CanonicalPathTest {
    @ParameterizedTest
    @CsvSource({
        "s3://b/t, S3A://B/t/f, true",
        "s3n://b/t/, s3://b/t, true",
        "s3://b, s3://b/t, true",
        "s3://b/t, s3://b/t/day=..%2F..%2Fx/f, true",
        "abfss://c@a.dfs.core.windows.net/t, wasbs://c@a.blob.core.windows.net/t/f, true",
        "/w/t, file:///w//t/f, true",
        "s3://b/t, s3://b/t2/f, false",
        "s3://b/t, s3://b/T/f, false",
        "s3://b/t, s3://b//t/f, false",
        "s3://b, s3://b2/t, false",
        "s3://b/t, gs://b/t/f, false",
        "s3://b/t, s3://b/t/../u/f, false",
        "s3://b/t, s3://b/t/..\\u, false",
        "s3://b/t, s3://b/t/.., false",
        "abfss://c@a.dfs.core.windows.net/t, abfss://c@a.dfs.core.windows.net/t/%2E.%2fu, false",
        "abfss://c@a.dfs.core.windows.net/t, abfss://d@a.dfs.core.windows.net/t/f, false",
        "/w/t, w/t/f, false"
    })
    void aliasesAreOneAndFoldersEndAtSlashes(String folder, String file, boolean covered) {
        CanonicalPath site = CanonicalPath.parse(folder).orElseThrow();
        assertThat(CanonicalPath.parse(file).filter(site::covers).isPresent()).isEqualTo(covered);
        assertThat(CanonicalPath.stored(site.toString())).isEqualTo(site);
    }
}

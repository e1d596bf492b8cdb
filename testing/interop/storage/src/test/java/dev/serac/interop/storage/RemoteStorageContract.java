package dev.serac.interop.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.serac.core.internal.storage.Access;
import dev.serac.core.internal.storage.StorageContract;
import dev.serac.core.internal.storage.StorageProperties;
import dev.serac.core.internal.storage.VendedCredentials;
import dev.serac.core.internal.storage.remote.ObjectStore;
import dev.serac.core.internal.storage.remote.StorageRouter;
import dev.serac.error.StorageException;
import dev.serac.services.Fault;
import dev.serac.services.FaultyProxy;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What an object store promises besides, on a network that fails. */
abstract class RemoteStorageContract extends StorageContract {
    private static final List<Fault> PASSING_FAULTS =
            List.of(Fault.status(503), Fault.status(429), Fault.reset(), Fault.loseReply(), Fault.replaceReply(500));

    /** The waits between tries, which take no time here. */
    final List<Duration> waits = new CopyOnWriteArrayList<>();

    FaultyProxy proxy;
    Map<String, String> properties;

    /** Sets {@link #root}, and gives the address of its service. */
    abstract URI newBucket();

    abstract Map<String, String> propertiesThrough(FaultyProxy proxy);

    /** To put over the right ones. */
    abstract Map<String, String> wrongCredentials();

    abstract String missingBucket();

    abstract String endpointProperty();

    /** Whether this is the request after which a file that is written in parts exists. */
    abstract boolean finishesUpload(FaultyProxy.Request request);

    @Override
    protected void open() {
        proxy = FaultyProxy.before(newBucket());
        properties = new HashMap<>(propertiesThrough(proxy));
        List.of("s3.multipart.part-size-bytes", "adls.write.block-size-bytes", "gcs.channel.write.chunk-size-bytes")
                .forEach(name -> properties.put(name, String.valueOf(PART)));
        storage = router();
    }

    @AfterEach
    void closeProxy() {
        proxy.close();
    }

    @Test
    void replacesAnObjectWhenAskedTo() throws IOException {
        String file = create("file", "first");
        for (byte[] content : List.of(LARGE, new byte[] {1})) {
            storage.replace(staged(content), file);
            assertThat(storage.size(file)).isEqualTo(content.length);
        }
    }

    /** From now on, {@link #storage} has these properties too. An empty value removes one. */
    void reopen(Map<String, String> more) {
        storage.close();
        properties.putAll(more);
        properties.values().removeIf(String::isEmpty);
        storage = router();
    }

    private StorageRouter router() {
        return new StorageRouter(properties, temp, ServiceLoader.load(ObjectStore.Provider.class), waits::add);
    }

    @Test
    void aRangeFetchesOnlyItsBytes() {
        storage.create(root + "/file", new byte[100_000]);
        proxy.clearCounts();
        assertThat(storage.read(root + "/file", 500, 1000)).hasSize(1000);
        assertThat(proxy.exchanges()).hasSize(1);
        assertThat(proxy.bytes(request -> true)).isEqualTo(1000);
    }

    @Test
    void everyCallOutlastsPassingFaults() {
        for (Fault fault : PASSING_FAULTS) {
            String file = root + "/file";
            for (Runnable call : List.<Runnable>of(
                    () -> create("file", "0123456789"),
                    () -> assertThat(storage.read(file)).hasSize(10),
                    () -> assertThat(storage.read(file, 2, 3)).asString(UTF_8).isEqualTo("234"),
                    () -> assertThat(storage.size(file)).isEqualTo(10),
                    () -> assertThat(listed(root)).containsExactly(file),
                    () -> assertThat(storage.deleteAll(List.of(file, file + "2")))
                            .isEmpty(),
                    () -> assertThat(storage.exists(file)).isFalse())) {
                proxy.clearCounts();
                proxy.inject(fault, 3, request -> true);
                call.run();
                assertThat(proxy.exchanges().stream().filter(FaultyProxy.Exchange::faulted))
                        .hasSize(3);
            }
        }
    }

    @Test
    void aReplyThatBreaksOffIsFetchedAgain() {
        String file = create("file", "0123456789");
        proxy.inject(Fault.cutReply(), 1, request -> true);
        assertThat(storage.read(file)).asString(UTF_8).isEqualTo("0123456789");
        proxy.inject(Fault.cutReply(), 1, request -> true);
        assertThat(storage.read(file, 1, 8)).asString(UTF_8).isEqualTo("12345678");
        proxy.inject(Fault.cutReply(), 1, request -> true);
        assertThat(listed(root)).containsExactly(file);
    }

    @Test
    void throttlingThatNeverEndsIsGivenUp() {
        proxy.inject(Fault.status(503), request -> true);
        assertThatThrownBy(() -> storage.read(root + "/file"))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("503");
        assertThat(proxy.exchanges()).hasSize(10);
        assertThat(waits).hasSize(9).isSorted().allMatch(wait -> wait.toSeconds() <= 10);
    }

    @Test
    void aLostReplyDoesNotMakeAnothersFileOurs() {
        create("file", "same");
        proxy.inject(Fault.loseReply(), 1, request -> true);
        assertThatThrownBy(() -> create("file", "same")).hasMessageContaining("exists already");
    }

    @Test
    void anUploadInPartsOutlastsFaultsAndItsLostLastReply() throws IOException {
        proxy.inject(Fault.loseReply(), 1, this::finishesUpload);
        proxy.inject(Fault.status(503), 1, request -> request.method().equals("PUT"));
        proxy.inject(Fault.reset(), 1, request -> request.method().equals("PUT"));
        storage.put(staged(LARGE), root + "/large");
        assertThat(proxy.exchanges().stream().filter(FaultyProxy.Exchange::faulted))
                .hasSize(3);
        assertThat(proxy.exchanges()).allMatch(exchange -> exchange.bytesUp() < PART + 1000);
        assertThat(Arrays.mismatch(storage.read(root + "/large"), LARGE)).isEqualTo(-1);
    }

    @Test
    void aFailedUploadLeavesNoFile() throws IOException {
        proxy.inject(Fault.status(400), this::finishesUpload);
        Path local = staged(LARGE);
        assertThatThrownBy(() -> storage.put(local, root + "/large")).isInstanceOf(StorageException.class);
        assertThat(listed(root)).isEmpty();
        assertThat(local).exists();
    }

    @Test
    void aRefusedDeleteIsReported() {
        List<String> files = List.of(create("a", ""), create("b", ""));
        proxy.inject(Fault.status(403), request -> true);
        assertThat(storage.deleteAll(files))
                .containsOnlyKeys(files)
                .allSatisfy((file, failure) -> assertThat(failure).contains(file, "denied"));
    }

    @Test
    void wrongCredentialsFailAtOnceAndNameTheSetting() {
        reopen(wrongCredentials());
        assertEveryCallFails(root, wrongCredentials().keySet().iterator().next());
        assertThat(waits).isEmpty();
    }

    @Test
    void aMissingBucketIsNoMissingFile() {
        assertEveryCallFails(missingBucket(), "does not exist at " + proxy.endpoint());
        assertThat(waits).isEmpty();
    }

    @Test
    void anUnreachableEndpointFailsSoonAndNamesTheSetting() {
        proxy.close();
        assertEveryCallFails(root, endpointProperty());
        assertThat(waits).allMatch(wait -> wait.toMillis() < 500);
    }

    @Test
    void vendedCredentialsCoverTheirPrefixAndAreRenewedWhenRefused() {
        Map<String, String> right = new HashMap<>(properties);
        right.keySet().removeIf(name -> !StorageProperties.isCredential(name));
        reopen(wrongCredentials());
        Map<String, String> wrong = new HashMap<>(right);
        wrong.putAll(wrongCredentials());
        AtomicInteger renewals = new AtomicInteger();
        VendedCredentials vended = new VendedCredentials(
                wrong,
                () -> {
                    renewals.incrementAndGet();
                    return right;
                },
                Clock.systemUTC());
        storage.attach(root + "/t", new Access(Map.of(), vended, null));
        inParallel(8, i -> create("t/" + i, "text"));
        assertThat(listed(root + "/t")).hasSize(8);
        assertThat(renewals).hasValue(1);
        assertThatThrownBy(() -> create("t2/file", "text")).hasMessageContaining("denied");
    }

    @Test
    void theOriginHasTheEndpoint() {
        assertThat(storage.origin(root + "/file")).contains(proxy.endpoint().toString());
        assertThat(proxy.exchanges()).isEmpty();
    }

    void assertEveryCallFails(String folder, String words) {
        String file = folder + "/file";
        for (Runnable call : List.<Runnable>of(
                () -> storage.read(file),
                () -> storage.read(file, 0, 1),
                () -> storage.exists(file),
                () -> storage.create(file, new byte[1]),
                () -> listed(folder))) {
            Throwable failure = catchThrowable(call::run);
            assertThat(failure).isInstanceOf(StorageException.class).hasMessageContainingAll(folder, words);
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            // The test services' user has the name of the product.
            properties.forEach((name, value) -> {
                if (StorageProperties.isSecret(name) && !value.equals("serac") && !value.startsWith("http")) {
                    assertThat(trace.toString()).doesNotContain(value);
                }
            });
        }
    }
}

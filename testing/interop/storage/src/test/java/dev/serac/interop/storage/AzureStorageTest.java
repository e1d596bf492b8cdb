package dev.serac.interop.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.common.StorageSharedKeyCredential;
import dev.serac.error.InvalidInputException;
import dev.serac.services.Azurite;
import dev.serac.services.Bucket;
import dev.serac.services.FaultyProxy;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AzureStorageTest extends RemoteStorageContract {
    private static final String NAME = "adls.auth.shared-key.account.name";
    private static final String KEY = "adls.auth.shared-key.account.key";
    private static final String CONNECTION = "adls.connection-string." + Azurite.HOST;

    private Bucket container;

    @Override
    URI newBucket() {
        container = Azurite.newContainer();
        root = container.location();
        return container.endpoint();
    }

    @Override
    Map<String, String> propertiesThrough(FaultyProxy proxy) {
        return container.properties(proxy);
    }

    @Override
    Map<String, String> wrongCredentials() {
        return Map.of(KEY, "YS13cm9uZy1rZXk=");
    }

    @Override
    String missingBucket() {
        return "abfss://missing@" + Azurite.HOST;
    }

    @Override
    String endpointProperty() {
        return "adls.connection-string";
    }

    @Override
    boolean finishesUpload(FaultyProxy.Request request) {
        return request.query().contains("comp=blocklist");
    }

    @Test
    void allSchemesReachTheSameFile() {
        create("file", "text");
        for (String scheme : List.of("abfs", "wasb", "wasbs")) {
            String folder = root.replace("abfss", scheme).replace(".dfs.", scheme.equals("abfs") ? ".dfs." : ".blob.");
            assertThat(listed(folder)).containsExactly(folder + "/file");
        }
    }

    @Test
    void aSignatureWorksUntilItExpires() {
        String property = "adls.sas-token." + Azurite.HOST;
        reopen(Map.of(
                NAME, "", KEY, "", property, Azurite.sasToken(Instant.now().plusSeconds(600))));
        String file = create("a b+c", "text");
        assertThat(listed(root)).containsExactly(file);
        assertThat(storage.read(file, 1, 2)).hasSize(2);
        reopen(Map.of(property, Azurite.sasToken(Instant.now().minusSeconds(600))));
        assertEveryCallFails(root, "adls.sas-token");
        proxy.close();
        assertEveryCallFails(root, "cannot be reached");
    }

    @Test
    void aConnectionStringHoldsEndpointAndKey() {
        String text = "AccountName=serac;AccountKey=" + Azurite.KEY + ";BlobEndpoint=" + properties.get(CONNECTION);
        reopen(Map.of(NAME, "", KEY, "", CONNECTION, text));
        assertThat(storage.size(create("file", "text"))).isEqualTo(4);
        assertThat(storage.origin(root)).doesNotContain(Azurite.KEY);
    }

    @Test
    void aTokenIsNotSentInTheClear() {
        reopen(Map.of(NAME, "", KEY, "", "adls.token", "a-bearer-token"));
        assertEveryCallFails(root, "only over https");
        assertThat(proxy.exchanges()).isEmpty();
    }

    @Test
    void aKeyForAnotherAccountIsNotUsed() {
        reopen(Map.of(NAME, "other"));
        assertEveryCallFails(root, "none of the credentials is for the account serac");
    }

    @Test
    void credentialsDoNotFollowALocationAwayFromAzure() {
        assertThatThrownBy(() -> storage.read("abfss://c@" + proxy.endpoint().getAuthority() + "/file"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("not one of Azure's hosts");
        assertThatThrownBy(() -> storage.read("abfss://container/file")).hasMessageContaining("container@account");
    }

    @Test
    void theFoldersOfAHierarchicalNamespaceAreNoFiles() {
        String file = create("folder/file", "text");
        new BlobContainerClientBuilder()
                .endpoint(properties.get(CONNECTION))
                .containerName(container.name())
                .credential(new StorageSharedKeyCredential(Azurite.ACCOUNT, Azurite.KEY))
                .buildClient()
                .getBlobClient(create("folder", "").substring(root.length() + 1))
                .setMetadata(Map.of("hdi_isfolder", "true"));
        assertThat(listed(root)).containsExactly(file);
        assertThat(storage.exists(root + "/folder")).isFalse();
    }
}

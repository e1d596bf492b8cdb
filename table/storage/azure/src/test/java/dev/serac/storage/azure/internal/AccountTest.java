package dev.serac.storage.azure.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.remote.StoreSettings;
import dev.serac.error.InvalidInputException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccountTest {
    private static final StoreSettings NONE = new StoreSettings(Map.of());
    private static final Account LAKE = Account.of(Location.parse("abfss://c@lake.dfs.core.windows.net/t"));

    @Test
    void onlyAzuresOwnHostsNeedNoSetting() {
        assertThat(LAKE.endpoint(NONE)).isEqualTo("https://lake.blob.core.windows.net");
        assertThatThrownBy(() -> new Account("c", "lake.dfs.core.windows.net.example").endpoint(NONE))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("adls.connection-string.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lake", "lake.dfs.core.windows.net", "lake.blob.core.windows.net"})
    void aConnectionStringMayBeAUrlUnderAnyNameOfTheAccount(String name) {
        StoreSettings settings =
                new StoreSettings(Map.of("adls.connection-string." + name, "http://127.0.0.1:1/lake?sig=a=b"));
        assertThat(LAKE.endpoint(settings)).isEqualTo("http://127.0.0.1:1/lake");
        assertThat(LAKE.connection(settings)).containsEntry("SharedAccessSignature", "sig=a=b");
    }

    @Test
    void aLocationNeedsItsContainer() {
        assertThatThrownBy(() -> Account.of(Location.parse("abfss://lake.dfs.core.windows.net/t")))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("container@account");
    }
}

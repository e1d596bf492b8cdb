package dev.serac.storage.azure.internal;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.remote.StoreSettings;
import dev.serac.error.InvalidInputException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The storage account of a location, as in {@code abfss://container@account.dfs.core.windows.net/path}. */
record Account(String container, String host) {
    private static final String CONNECTION = "adls.connection-string.";
    private static final Pattern AZURE_HOST = Pattern.compile(
            "[a-z0-9-]+(\\.privatelink|\\.z\\d+)?\\.(dfs|blob)\\."
                    + "(core\\.(windows\\.net|chinacloudapi\\.cn|usgovcloudapi\\.net)|storage\\.azure\\.net|fabric\\.microsoft\\.com)");

    static Account of(Location location) {
        String[] parts = location.authority().split("@", -1);
        if (parts.length != 2 || !parts[0].matches("[\\w$-][\\w$.-]*") || parts[1].isEmpty()) {
            throw new InvalidInputException("'" + location.scheme() + "://" + location.authority()
                    + "' lacks a container or an account. Write it as abfss://container@account.dfs.core.windows.net.");
        }
        return new Account(parts[0], parts[1].toLowerCase(Locale.ROOT));
    }

    String name() {
        return host.split("\\.", -1)[0];
    }

    /** A location comes from table metadata, so credentials follow it only to Azure itself, and only over TLS. */
    String endpoint(StoreSettings settings) {
        Map<String, String> connection = connection(settings);
        String given = connection.get("BlobEndpoint");
        if (given == null && connection.containsKey("EndpointSuffix")) {
            given = "https://" + name() + ".blob." + connection.get("EndpointSuffix");
        }
        if (given != null) {
            return StoreSettings.url(CONNECTION + host, given.replace(".dfs.", ".blob."))
                    .toString();
        }
        if (!AZURE_HOST.matcher(host).matches()) {
            throw new InvalidInputException("'" + host + "' is not one of Azure's hosts, so Serac sends it no"
                    + " credentials. If it is yours, set " + CONNECTION + host + " to its URL.");
        }
        return "https://" + host.replace(".dfs.", ".blob.");
    }

    /** The parts of its connection string, which may also be just a URL. */
    Map<String, String> connection(StoreSettings settings) {
        Map<String, String> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        String text = own(settings, CONNECTION);
        if (text == null) {
            return parts;
        }
        if (text.startsWith("http://") || text.startsWith("https://")) {
            text = "BlobEndpoint=" + text.replaceFirst("\\?", ";SharedAccessSignature=");
        }
        for (String part : text.split(";")) {
            int equals = part.indexOf('=');
            if (equals < 0) {
                throw StoreSettings.invalid(CONNECTION + host, "a URL or an Azure connection string");
            }
            parts.put(part.substring(0, equals).strip(), part.substring(equals + 1));
        }
        return parts;
    }

    /** Catalogs end such a property's name with either host of the account, or with its name. */
    @Nullable
    String own(StoreSettings settings, String prefix) {
        for (String ending : List.of(host, host.replace(".dfs.", ".blob."), host.replace(".blob.", ".dfs."), name())) {
            String value = settings.text(prefix + ending);
            if (value != null) {
                return value;
            }
        }
        return null;
    }
}

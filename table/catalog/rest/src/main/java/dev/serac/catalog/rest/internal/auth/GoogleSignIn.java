package dev.serac.catalog.rest.internal.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import dev.serac.catalog.rest.internal.http.Request;
import dev.serac.catalog.rest.internal.http.RestSettings;
import dev.serac.catalog.rest.internal.http.SignIn;
import dev.serac.error.StorageException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A Google service account's key, or the application default credentials. Google's library renews the token. */
final class GoogleSignIn implements SignIn {
    private static final String PATH = "gcp.auth.credentials-path";
    private static final String JSON = "gcp.auth.credentials-json";
    private static final String SETTINGS = "'" + PATH + "', or Google's application default credentials";

    private final String catalog;
    private final GoogleCredentials credentials;

    private GoogleSignIn(RestSettings settings) {
        this.catalog = settings.catalog();
        this.credentials = load(settings)
                .createScoped(settings.find("gcp.auth.scopes")
                        .orElse("https://www.googleapis.com/auth/cloud-platform")
                        .split("\\s*,\\s*"));
    }

    /** Gives the interface, so that verifying the caller loads neither this class nor its library. */
    static SignIn of(RestSettings settings) {
        return new GoogleSignIn(settings);
    }

    @Override
    public Request sign(Request request) {
        try {
            Map<String, String> headers = new HashMap<>();
            credentials
                    .getRequestMetadata(request.uri())
                    .forEach((name, values) -> headers.put(name, String.join(",", values)));
            return request.over(headers);
        } catch (IOException e) {
            throw new StorageException(
                    "Cannot sign in to Google for the catalog " + catalog + ". Check the catalog's " + SETTINGS + ".",
                    e);
        }
    }

    @Override
    public String settings() {
        return SETTINGS;
    }

    private static GoogleCredentials load(RestSettings settings) {
        String key = settings.find(JSON).isPresent() ? JSON : PATH;
        try {
            if (settings.find(key).isEmpty()) {
                return GoogleCredentials.getApplicationDefault();
            }
            byte[] json = key.equals(JSON)
                    ? settings.require(JSON).getBytes(UTF_8)
                    : Files.readAllBytes(Path.of(settings.require(PATH)));
            return ServiceAccountCredentials.fromStream(new ByteArrayInputStream(json));
        } catch (IOException | IllegalArgumentException mayQuoteTheKey) {
            throw settings.wrong(
                    key,
                    settings.find(key).isEmpty()
                            ? "is missing, and Google's application default credentials cannot be found"
                            : "must give a service account's key in JSON");
        }
    }
}

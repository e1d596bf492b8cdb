package dev.serac.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Map;

/** Azure's Blob service. */
public final class Azurite {
    public static final String ACCOUNT = Service.USER;
    public static final String KEY = Base64.getEncoder().encodeToString(Service.SECRET.getBytes(UTF_8));
    /** The account as locations name it. Nothing is sent there: the properties give the endpoint. */
    public static final String HOST = ACCOUNT + ".dfs.core.windows.net";

    private static final Service SERVICE =
            new Service("azurite", port -> new Socket(InetAddress.getLoopbackAddress(), port).close());

    private Azurite() {}

    public static Bucket newContainer() {
        String name = Service.newName();
        String query = "?restype=container&" + sasToken(Instant.now().plusSeconds(600));
        try {
            Service.send(HttpRequest.newBuilder(SERVICE.endpoint().resolve("/" + ACCOUNT + "/" + name + query))
                    .PUT(HttpRequest.BodyPublishers.noBody()));
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("Cannot create a container.", e);
        }
        return new Bucket(name, "abfss://" + name + "@" + HOST, SERVICE.endpoint(), Azurite::properties);
    }

    /** A shared access signature for everything in the account. */
    public static String sasToken(Instant expiry) {
        String end = expiry.truncatedTo(ChronoUnit.SECONDS).toString();
        String text = String.join("\n", ACCOUNT, "rwdlac", "b", "sco", "", end, "", "", "2019-12-12", "");
        String signature =
                Base64.getEncoder().encodeToString(Service.hmac(Service.SECRET.getBytes(UTF_8), text.getBytes(UTF_8)));
        return "sv=2019-12-12&ss=b&srt=sco&sp=rwdlac&se=" + URLEncoder.encode(end, UTF_8) + "&sig="
                + URLEncoder.encode(signature, UTF_8);
    }

    private static Map<String, String> properties(URI endpoint) {
        return Map.of(
                "adls.connection-string." + HOST,
                endpoint + "/" + ACCOUNT,
                "adls.auth.shared-key.account.name",
                ACCOUNT,
                "adls.auth.shared-key.account.key",
                KEY);
    }
}

package dev.serac.cli.internal;

import dev.serac.cli.internal.output.Terminal;
import dev.serac.error.CancelledException;
import dev.serac.explorer.internal.Explorer;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.SeracServer;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.watch.AuditFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** {@code serac serve}. */
@CommandLine.Command(
        description = "Serve the warehouse as an Iceberg REST catalog, with the explorer at its root, until Ctrl-C.",
        sortOptions = false,
        footer = {
            "",
            "Examples:",
            "  serac serve -w warehouse --maintain",
            "  serac serve --host 0.0.0.0 --tls-cert cert.pem --tls-key key.pem",
            "",
            "Who may sign in: serac access --help"
        })
final class ServeCommand extends WarehouseCommand {
    @CommandLine.Option(names = "--port", paramLabel = "N", description = "0 takes any free one. Default: 8181")
    int port = 8181;

    @CommandLine.Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Where to listen; 0.0.0.0 is everywhere. Default: 127.0.0.1")
    String host = "127.0.0.1";

    @CommandLine.Option(
            names = "--allow-anonymous",
            description = "With no principals, let in everyone who can reach the server, under any name.")
    boolean anonymous;

    @CommandLine.Option(
            names = "--allow-location",
            paramLabel = "PREFIX",
            description = "A folder outside the warehouse under which tables may lie. May be repeated.")
    List<String> allowedLocations = new ArrayList<>();

    @CommandLine.ArgGroup(exclusive = false)
    @Nullable
    Tls tls;

    @CommandLine.Option(
            names = "--token-lifetime",
            paramLabel = "TIME",
            converter = MaintainCommand.Interval.class,
            description = "How long a token lasts. Default: 1h")
    @Nullable
    Duration tokenLifetime;

    @CommandLine.ArgGroup(exclusive = false)
    @Nullable
    Oidc oidc;

    @CommandLine.ArgGroup(exclusive = false)
    @Nullable
    Sts sts;

    @CommandLine.Option(
            names = "--audit-log",
            paramLabel = "FILE",
            description = "Append a line for each change here. Default: standard error")
    @Nullable
    Path auditLog;

    @CommandLine.Option(
            names = "--maintain",
            arity = "0..1",
            fallbackValue = "10m",
            paramLabel = "TIME",
            converter = MaintainCommand.Interval.class,
            description =
                    "Take the steps of serac maintain in the background, with this pause between rounds. Default: 10m")
    @Nullable
    Duration maintain;

    /** Options that go together. */
    static final class Tls {
        @CommandLine.Option(
                names = "--tls-cert",
                required = true,
                paramLabel = "FILE",
                description = "Serve HTTPS with this chain of certificates, in PEM.")
        Path certificates = Path.of("");

        @CommandLine.Option(
                names = "--tls-key",
                required = true,
                paramLabel = "FILE",
                description = "Its private key, in PEM.")
        Path key = Path.of("");
    }

    /** Options that go together. */
    static final class Oidc {
        @CommandLine.Option(
                names = "--oidc-issuer",
                required = true,
                paramLabel = "URL",
                description = "Accept the tokens of this OIDC provider.")
        String issuer = "";

        @CommandLine.Option(
                names = "--oidc-audience",
                required = true,
                paramLabel = "NAME",
                description = "The audience that they must have.")
        String audience = "";

        @CommandLine.Option(
                names = "--oidc-claim",
                paramLabel = "NAME",
                description = "The claim that names the principal. Default: sub")
        String claim = "sub";
    }

    /** Options that go together. */
    static final class Sts {
        @CommandLine.Option(
                names = "--sts-role",
                required = true,
                paramLabel = "ARN",
                description = "Give clients S3 credentials for one table, from this role.")
        String role = "";

        @CommandLine.Option(
                names = "--sts-endpoint",
                paramLabel = "URL",
                description = "Default: the catalog's s3.endpoint, or Amazon's")
        @Nullable
        String endpoint;
    }

    ServeCommand(Terminal terminal) {
        super(terminal);
    }

    /** Prints the server's address on standard output once it answers, and returns when it has been told to stop. */
    static void serve(Terminal terminal, Warehouse warehouse, ServerSettings settings, String page) throws IOException {
        CountDownLatch stopped = new CountDownLatch(1);
        terminal.onInterrupt(stopped::countDown);
        try (SeracServer server = SeracServer.start(warehouse, settings.notices(terminal::say), Explorer::addTo)) {
            terminal.out().append(server.uri() + page).append('\n').flush();
            terminal.say("Serving at " + server.uri() + (server.requiresSignIn() ? "" : ", without sign-in")
                    + ". Ctrl-C stops.");
            stopped.await();
            terminal.say("Stopping, once the requests under way are answered.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException();
        }
    }

    @Override
    int run() throws IOException {
        ServerSettings settings = new ServerSettings()
                .host(host)
                .port(port)
                .allowAnonymous(anonymous)
                .audit(terminal::say);
        allowedLocations.forEach(settings::allowLocation);
        Optional.ofNullable(tls).ifPresent(files -> settings.tls(files.certificates, files.key));
        Optional.ofNullable(tokenLifetime).ifPresent(settings::tokenLifetime);
        Optional.ofNullable(oidc)
                .ifPresent(provider -> settings.oidc(provider.issuer, provider.audience, provider.claim));
        Optional.ofNullable(sts).ifPresent(service -> settings.sts(service.role, service.endpoint));
        Optional.ofNullable(maintain).ifPresent(settings::maintain);
        if (auditLog != null) {
            settings.ownFile(auditLog).audit(new AuditFile(auditLog, terminal::say));
        }
        try (Warehouse opened = open()) {
            serve(terminal, opened, settings, "");
        }
        return CommandLine.ExitCode.OK;
    }
}

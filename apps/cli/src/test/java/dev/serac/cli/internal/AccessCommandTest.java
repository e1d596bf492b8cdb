package dev.serac.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.cli.internal.output.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessCommandTest {
    private record Printed(int status, String out, String err) {}

    @TempDir
    Path warehouse;

    @Test
    void managesPrincipalsAndGrants() {
        serac("sql", "-e", "CREATE TABLE sales.Orders (id INT)");
        String credential = serac("access", "add", "etl").out();
        assertThat(credential).matches("etl:serac_secret_[0-9a-f]{64}\n");
        assertThat(serac("access", "rotate", "etl").out()).startsWith("etl:").isNotEqualTo(credential);
        assertThat(serac("access", "add", "--oidc", "idp|ann").out()).isEmpty();
        serac("access", "grant", "etl", "admin", "table", "SALES.orders");
        serac("access", "grant", "etl", "write", "table", "local.sales.orders");
        serac("access", "grant", "etl", "read", "catalog", "local");
        assertThat(serac("access", "grant", "etl", "admin", "namespace", "lab").err())
                .contains("does not exist yet");
        assertThat(serac("access", "list", "--format", "csv").out().lines())
                .containsExactly(
                        "principal,sign_in,level,kind,target",
                        "etl,secret,read,catalog,local",
                        "etl,secret,admin,namespace,local.lab",
                        "etl,secret,write,table,local.sales.Orders",
                        "idp|ann,oidc,,,");

        assertThat(serac("access", "revoke", "etl", "table", "sales.orders").err())
                .contains("still has read there");
        serac("access", "remove", "etl");
        serac("access", "add", "etl");
        assertThat(serac("access", "list").out()).contains("etl").doesNotContain("local");
    }

    @Test
    void refusesBadInput() {
        serac("access", "add", "etl");
        serac("access", "add", "--oidc", "ann");
        assertThat(serac("access").status()).isEqualTo(2);
        assertThat(serac("access", "grant", "etl", "all", "catalog", "local").status())
                .isEqualTo(2);
        assertThat(serac("access", "add", "etl").err()).contains("exists already");
        assertThat(serac("access", "add", "a:b").err()).contains("'a:b' does not fit");
        assertThat(serac("access", "add", "bob", "--read-only").err()).contains("read-only");
        assertThat(serac("access", "rotate", "ann").err()).contains("no secret");
        assertThat(serac("access", "remove", "elt").err()).contains("Unknown principal", "etl");
        assertThat(serac("access", "grant", "etl", "read", "table", "a.b").err())
                .contains("Unknown table");
        assertThat(serac("access", "grant", "etl", "read", "catalog", "other").err())
                .contains("Unknown catalog");
        assertThat(serac("access", "revoke", "etl", "catalog", "local").err()).contains("has no grant");
    }

    @Test
    void serveRefusesWhatItCannotDoBeforeItListens() {
        assertThat(serac("serve", "--tls-cert", "cert.pem").status()).isEqualTo(2);
        assertThat(serac("serve", "--oidc-issuer", "https://login.example").status())
                .isEqualTo(2);
        assertThat(serac("serve", "--port", "70000").err()).contains("65535");
        assertThat(serac("serve", "--token-lifetime", "2d").err()).contains("24 hours");
        assertThat(serac("serve", "--sts-role", "tables").err()).contains("no role");
        assertThat(serac("serve", "--maintain", "--read-only").err()).contains("read-only");
        assertThat(serac("serve", "--allow-location", "s3://b/../c").err()).contains("cannot lie under");
        assertThat(serac("serve", "--audit-log", warehouse.toString()).err()).contains("audit log");
    }

    private Printed serac(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                new Terminal(InputStream.nullInputStream(), out, err, false),
                Stream.concat(Stream.of(arguments), Stream.of("-w", warehouse.toString()))
                        .toArray(String[]::new));
        return new Printed(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}

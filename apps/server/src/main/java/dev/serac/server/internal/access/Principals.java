package dev.serac.server.internal.access;

import static java.util.Objects.requireNonNullElse;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.value.Names;
import dev.serac.server.internal.grant.Grant;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored principals and their grants. Thread-safe. */
public final class Principals {
    private static final String SECRET_PREFIX = "serac_secret_";
    private static final String SEPARATOR = "\u001f";
    private static final String ON_RESOURCE = "catalog_name = ? AND namespace = ? AND table_name = ?";
    private static final int LONGEST_NAME = 255;

    private final ServerTables tables;
    private final CatalogDatabase database;

    public Principals(ServerTables tables) {
        this.tables = tables;
        this.database = tables.database();
    }

    /** By name. */
    public List<Principal> all() {
        tables.revision();
        Map<String, Principal> found = new TreeMap<>();
        for (List<String> row : tables.query("SELECT name, secret_hash, level, catalog_name, namespace, table_name"
                + " FROM serac_principals LEFT JOIN serac_grants ON principal = name")) {
            Principal principal = found.computeIfAbsent(
                    row.get(0),
                    name -> new Principal(name, row.get(1).isEmpty() ? null : row.get(1), new ArrayList<>()));
            if (!row.get(2).isEmpty()) {
                Resource resource = new Resource(
                        row.get(3),
                        row.get(4).isEmpty() ? List.of() : List.of(row.get(4).split(SEPARATOR, -1)),
                        row.get(5).isEmpty() ? null : row.get(5));
                principal.grants().add(new Grant(Level.valueOf(row.get(2).toUpperCase(Locale.ROOT)), resource));
            }
        }
        return found.values().stream()
                .map(principal -> new Principal(
                        principal.name(),
                        principal.secretHash(),
                        List.copyOf(principal.grants().stream()
                                .sorted(Comparator.comparing(
                                        grant -> grant.resource().toString()))
                                .toList())))
                .toList();
    }

    /** Gives its secret, which is not stored. */
    public String add(String name) {
        // Clients join the name and the secret with a colon, and not all of them encode either.
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9._@-]*")) {
            throw new InvalidInputException(
                    "The name of a principal with a secret starts with a letter or digit, and may"
                            + " also have . _ @ and -. '" + name + "' does not fit.");
        }
        String secret = Secrets.generate(SECRET_PREFIX);
        insert(name, Secrets.hash(secret));
        return secret;
    }

    /** @param name the value of the claim by which the OIDC provider's tokens name it */
    public void addExternal(String name) {
        insert(name, null);
    }

    /** Gives a new secret. The old one, and every token that came of it, stops working. */
    public String rotate(String name) {
        String secret = Secrets.generate(SECRET_PREFIX);
        change(() -> {
            if (require(name).secretHash() == null) {
                throw new InvalidInputException(name + " signs in through the OIDC provider, and has no secret here.");
            }
            database.update("UPDATE serac_principals SET secret_hash = ? WHERE name = ?", Secrets.hash(secret), name);
        });
        return secret;
    }

    public void remove(String name) {
        change(() -> {
            require(name);
            database.update("DELETE FROM serac_grants WHERE principal = ?", name);
            database.update("DELETE FROM serac_principals WHERE name = ?", name);
        });
    }

    /** Replaces the level that the principal had on this very resource. */
    public void grant(String name, Grant grant) {
        Resource resource = grant.resource();
        if (!isStorable(resource)) {
            throw new InvalidInputException(
                    "No grant can be on " + resource + ": a part of its name is empty or has U+001F.");
        }
        change(() -> {
            require(name);
            database.update(
                    "INSERT INTO serac_grants (principal, level, catalog_name, namespace, table_name) VALUES (?, ?, ?, ?, ?)"
                            + " ON CONFLICT (principal, catalog_name, namespace, table_name) DO UPDATE SET level = excluded.level",
                    key(resource, name, grant.level().toString()));
        });
    }

    public void revoke(String name, Resource resource) {
        change(() -> {
            require(name);
            if (database.update("DELETE FROM serac_grants WHERE principal = ? AND " + ON_RESOURCE, key(resource, name))
                    == 0) {
                throw new NotFoundException(name + " has no grant on the " + resource.kind() + " " + resource
                        + " itself. See its grants with: serac access list");
            }
        });
    }

    private void insert(String name, @Nullable String secretHash) {
        if (name.isBlank() || name.length() > LONGEST_NAME || name.chars().anyMatch(Character::isISOControl)) {
            throw new InvalidInputException(
                    "A principal's name has 1 to " + LONGEST_NAME + " characters, and no control character.");
        }
        change(() -> {
            if (!database.query("SELECT name FROM serac_principals WHERE name = ?", name)
                    .isEmpty()) {
                throw new AlreadyExistsException("The principal " + name + " exists already.");
            }
            database.update("INSERT INTO serac_principals (name, secret_hash) VALUES (?, ?)", name, secretHash);
        });
    }

    private Principal require(String name) {
        List<Principal> all = all();
        return all.stream()
                .filter(principal -> principal.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Names.unknown(
                        "principal", name, all.stream().map(Principal::name).toList()));
    }

    private void change(Runnable work) {
        tables.change(() -> {
            work.run();
            tables.advanceRevision();
        });
    }

    /** An empty part would be read back as a wider resource. */
    private static boolean isStorable(Resource resource) {
        return !"".equals(resource.name())
                && resource.namespace().stream().noneMatch(level -> level.isEmpty() || level.contains(SEPARATOR));
    }

    private static Object[] key(Resource resource, Object... before) {
        return Stream.concat(
                        Stream.of(before),
                        Stream.of(
                                resource.catalog(),
                                String.join(SEPARATOR, resource.namespace()),
                                requireNonNullElse(resource.name(), "")))
                .toArray();
    }
}

package dev.serac.sql.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Tables;
import dev.serac.core.internal.commit.Transaction;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session's BEGIN, COMMIT and ROLLBACK. It may read several catalogs, and write one. */
public final class SessionTransaction {

    private final Environment environment;
    private final Map<Catalog, Transaction> byCatalog = new LinkedHashMap<>();
    private String advice = "COMMIT or ROLLBACK first.";
    private boolean open;
    private @Nullable String written;

    SessionTransaction(Environment environment) {
        this.environment = environment;
    }

    public boolean isOpen() {
        return open;
    }

    public void begin() {
        if (open) {
            throw new InvalidInputException(
                    ErrorCode.NOT_ALLOWED_IN_TRANSACTION,
                    "A transaction is open already. COMMIT or ROLLBACK it first.");
        }
        open = true;
    }

    public void commit() {
        end(Transaction::commit);
    }

    public void rollback() {
        end(Transaction::rollback);
    }

    /** A catalog's tables as the session sees them. */
    public Tables tables(Catalog catalog) {
        return open ? transactionIn(catalog) : new Committer(catalog, environment);
    }

    Transaction transactionIn(Catalog catalog) {
        return byCatalog.computeIfAbsent(catalog, key -> new Committer(catalog, environment).begin());
    }

    public Tables tablesToWrite(Catalog catalog) {
        catalog.requireWritable();
        if (open && written != null && !written.equals(catalog.name())) {
            throw new InvalidInputException(
                    ErrorCode.NOT_ALLOWED_IN_TRANSACTION,
                    "This transaction has changed the catalog " + written
                            + ", and a commit is atomic in only one. COMMIT before changing " + catalog.name() + ".");
        }
        written = open ? catalog.name() : null;
        return tables(catalog);
    }

    /** For what takes effect at once, and could not be rolled back. */
    public void refuseWithin(String what) {
        if (open) {
            throw new InvalidInputException(
                    ErrorCode.NOT_ALLOWED_IN_TRANSACTION, what + " cannot run inside a transaction. " + advice);
        }
    }

    /** The remedy that {@link #refuseWithin} names. */
    public void adviseOnRefusal(String remedy) {
        advice = remedy;
    }

    private void end(Consumer<Transaction> ending) {
        if (!open) {
            throw new InvalidInputException(
                    ErrorCode.NO_ACTIVE_TRANSACTION, "No transaction is open. Start one with BEGIN.");
        }
        List<Transaction> ended = List.copyOf(byCatalog.values());
        byCatalog.clear();
        open = false;
        written = null;
        ended.forEach(ending);
    }
}

package dev.serac.explorer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.serac.Serac;
import dev.serac.Session;
import dev.serac.UpsertWriter;
import dev.serac.data.Row;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables of {@code serac demo --serve}: {@code shop.sql}, and then what only the Java API can write. */
public final class DemoShop {
    public static final String ORDERS = "shop.orders";

    private static final int AMOUNT = 3;
    private static final int STATUS = 4;

    private DemoShop() {}

    public static void create(Serac serac) throws IOException {
        try (Session session = serac.session();
                InputStream script = requireNonNull(DemoShop.class.getResourceAsStream("shop.sql"))) {
            session.execute(new String(script.readAllBytes(), UTF_8));
        }
        streamChanges(serac);
    }

    /** A stream of changes by key leaves equality deletes. */
    private static void streamChanges(Serac serac) {
        List<Row> unpaid = serac.sql("SELECT * FROM " + ORDERS
                        + " WHERE status = 'new' AND order_date >= '2026-03-01' ORDER BY order_id LIMIT 9")
                .toList();
        UpsertWriter writer = serac.table(ORDERS).upsertWriter("payments");
        for (int i = 0; i < unpaid.size(); i++) {
            List<@Nullable Object> values = new ArrayList<>(unpaid.get(i).values());
            values.set(STATUS, i % 3 == 2 ? "refunded" : "paid");
            if (i % 3 == 2) {
                values.set(AMOUNT, new BigDecimal("0.00"));
            }
            if (i == 4) {
                writer.delete(unpaid.get(i));
            } else {
                writer.upsert(Row.of(values.toArray()));
            }
        }
        writer.commit(1);
    }
}

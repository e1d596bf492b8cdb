import dev.serac.Result;
import dev.serac.Serac;
import dev.serac.Table;
import dev.serac.UpsertWriter;
import dev.serac.data.Filter;
import dev.serac.data.Row;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Term;
import dev.serac.schema.Types;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;

/** A tour of the Java API. Its one argument is a new warehouse folder. Comments with {@code >} show what it prints. */
public class Orders {
    public static void main(String[] arguments) {
        try (Serac serac = Serac.open(Path.of(arguments[0]))) {
            Schema schema = Schema.of(
                    Field.required("id", Types.LONG),
                    Field.required("day", Types.DATE),
                    Field.optional("status", Types.STRING));
            Table orders = serac.newTable("shop.orders", schema)
                    .partitionBy(Term.month("day"))
                    .identifiedBy("id")
                    .create();

            LocalDate march = LocalDate.of(2026, 3, 15);
            LocalDate april = LocalDate.of(2026, 4, 1);
            orders.append(List.of(Row.of(1, march, "new"), Row.of(2, april, "new")));
            long loaded = orders.currentSnapshot().orElseThrow().id();

            // The filter is on the column, and only April's file is read.
            print(orders.scan().where(Filter.atLeast("day", april)).rows());
            // > [2, 2026-04-01, new]

            // One commit for a batch. Sending batch 0 again, say after a crash, would change nothing.
            UpsertWriter writer = orders.upsertWriter("checkout");
            writer.upsert(Row.of(1, march, "paid"));
            writer.delete(Row.of(2));
            writer.commit(0);
            print(serac.sql("SELECT status, count(*) FROM shop.orders GROUP BY status"));
            // > [paid, 1]

            // The table as it was.
            print(orders.scan().atSnapshot(loaded).select("id", "status").rows());
            // > [1, new]
            // > [2, new]

            // What changed since.
            try (Result changes =
                    orders.changes().afterSnapshot(loaded).computeUpdates().rows()) {
                for (Row row : changes) {
                    System.out.println(row.get("_change_type") + " " + row.get("id") + " " + row.get("status"));
                }
            }
            // > UPDATE_BEFORE 1 new
            // > UPDATE_AFTER 1 paid
            // > DELETE 2 new
        }
    }

    private static void print(Result result) {
        try (result) {
            result.forEach(System.out::println);
        }
    }
}

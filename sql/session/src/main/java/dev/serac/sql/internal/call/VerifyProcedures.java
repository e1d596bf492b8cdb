package dev.serac.sql.internal.call;

import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Tables;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.maintenance.Repair;
import dev.serac.maintenance.Verify;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.name.Place;
import dev.serac.tasks.internal.Job;
import dev.serac.verify.internal.Repairer;
import dev.serac.verify.internal.Verification;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that check a table, and repair it. */
final class VerifyProcedures {
    private static final Field DEEP = Field.optional("deep", Types.BOOLEAN);

    private VerifyProcedures() {}

    static List<Procedure> all() {
        return List.of(
                new Procedure(
                        "verify_table",
                        List.of(Procedure.TABLE, DEEP, Field.optional("ref", Types.STRING)),
                        Schemas.assignIds(
                                List.of(
                                        Field.optional("rule", Types.STRING),
                                        Field.optional("file", Types.STRING),
                                        Field.optional("problem", Types.STRING),
                                        Field.optional("snapshot_ids", Types.list(Types.LONG)),
                                        Field.optional("refs", Types.list(Types.STRING)),
                                        Field.optional("remedy", Types.STRING)),
                                new AtomicInteger()::incrementAndGet),
                        VerifyProcedures::verify),
                new Procedure(
                        "repair_table",
                        List.of(
                                Procedure.TABLE,
                                Field.optional("confirm", Types.BOOLEAN),
                                DEEP,
                                Field.optional("drop_missing", Types.BOOLEAN),
                                Field.optional("roll_back", Types.BOOLEAN),
                                Field.optional("branch", Types.STRING)),
                        List.of(
                                Field.optional("action", Types.STRING),
                                Field.optional("description", Types.STRING),
                                Field.optional("lost_rows", Types.LONG),
                                Field.optional("status", Types.STRING)),
                        VerifyProcedures::repair));
    }

    /** What was left out has rows too, so that no rows always means a sound table. */
    private static Stream<List<@Nullable Object>> verify(CallArguments call) {
        Verify verify = new Verification(jobOf(call, false)).deep(isSet(call, "deep"));
        call.find("ref", String.class).ifPresent(verify::ref);
        Verify.Result result = verify.execute();
        return Stream.concat(
                result.findings().stream()
                        .map(found -> Outcome.row(
                                found.rule(),
                                found.file(),
                                found.problem(),
                                found.snapshots(),
                                found.refs(),
                                found.remedy())),
                result.unchecked().stream().map(reason -> Outcome.row("unchecked", null, reason, null, null, null)));
    }

    private static Stream<List<@Nullable Object>> repair(CallArguments call) {
        boolean confirmed = isSet(call, "confirm");
        Repair.Plan plan = new Repairer(
                        jobOf(call, confirmed),
                        call.find("branch", String.class).orElse(SnapshotRef.MAIN))
                .deep(isSet(call, "deep"))
                .dropMissing(isSet(call, "drop_missing"))
                .rollBack(isSet(call, "roll_back"))
                .plan();
        if (confirmed) {
            plan.commit();
        }
        return Stream.of(
                        plan.steps().stream().map(step -> row(step, confirmed ? "done" : "planned")),
                        plan.withheld().stream().map(step -> row(step, "withheld")),
                        plan.remaining().stream()
                                .map(found -> Outcome.row(
                                        found.rule(), found.file() + ": " + found.problem(), null, "remaining")),
                        plan.found().unchecked().stream()
                                .map(reason -> Outcome.row("unchecked", reason, null, "remaining")))
                .flatMap(rows -> rows);
    }

    private static List<@Nullable Object> row(Repair.Step step, String status) {
        return Outcome.row(step.action(), step.description(), step.lostRows(), status);
    }

    /** The table is not loaded here, since its metadata may be what is damaged. */
    private static Job jobOf(CallArguments call, boolean writes) {
        Execution execution = call.execution();
        execution.session().transaction().refuseWithin("Verifying");
        Place place = call.unloadedPlace("table");
        Tables tables =
                writes ? execution.tablesToWrite(place) : new Committer(place.catalog(), execution.environment());
        return execution.session().job(tables, place.name(), execution.progress());
    }

    private static boolean isSet(CallArguments call, String name) {
        return call.find(name, Boolean.class).orElse(false);
    }
}

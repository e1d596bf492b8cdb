package dev.serac.bench.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.zip.CRC32;

/** Takes one contender through the works, and prints a line for each. The arguments are its name and the tables' folder. */
final class Course {
    /** Each work first runs for this much processor time, so that the compiler is done with it. */
    private static final Duration WARM_UP = Duration.ofSeconds(10);

    /** Quick works get more rounds. */
    private static final Duration LEAST_TIMED = Duration.ofSeconds(1);

    private static final int WARM_UP_APPENDS = 500;

    private final Contender contender;
    private final Path folder;

    private Course(Contender contender, Path folder) {
        this.contender = contender;
        this.folder = folder;
    }

    public static void main(String[] arguments) {
        Path folder = Path.of(arguments[1]);
        Course course = new Course(
                arguments[0].equals("serac") ? new SeracContender(folder) : new IcebergContender(folder), folder);
        if (Sizes.WORKS.contains("plan")) {
            course.plan(Work.PLAN, false, false);
            course.plan(Work.PLAN_FILTERED, true, false);
            course.plan(Work.PLAN_CACHED, false, true);
            course.plan(Work.PLAN_FILTERED_CACHED, true, true);
        }
        if (Sizes.WORKS.contains("load")) {
            course.time(Work.LOAD, course.contender.load(Fixtures.LONG), () -> course.contender.load(Fixtures.LONG));
        }
        if (Sizes.WORKS.contains("append")) {
            course.append();
        }
        System.exit(0);
    }

    /** Hashing every path would outweigh a quick plan, so the answer comes from runs before and after the timed ones. */
    private void plan(Work work, boolean filtered, boolean cached) {
        Contender.Plan plan = contender.plan(Fixtures.WIDE, filtered, cached);
        String answer = answerOf(plan);
        long[] sum = new long[1];
        time(work, answer, () -> plan.run((path, size) -> sum[0] += path.length() + size));
        if (cached && !answerOf(plan).equals(answer)) {
            throw new IllegalStateException("The cached plan gives other files");
        }
    }

    private static String answerOf(Contender.Plan plan) {
        long[] totals = new long[3];
        plan.run((path, size) -> {
            CRC32 hash = new CRC32();
            hash.update(path.getBytes(UTF_8));
            totals[0]++;
            totals[1] += size;
            totals[2] += hash.getValue();
        });
        return totals[0] + " files, " + totals[1] + " bytes, paths " + totals[2];
    }

    /** The median round counts. */
    private void time(Work work, String answer, Runnable round) {
        for (long end = cpuNanos() + WARM_UP.toNanos(); cpuNanos() < end; ) {
            round.run();
        }
        List<Long> nanos = new ArrayList<>();
        long cpuBefore = cpuNanos();
        for (long total = 0; nanos.size() < Sizes.ROUNDS || total < LEAST_TIMED.toNanos(); ) {
            long start = System.nanoTime();
            round.run();
            nanos.add(System.nanoTime() - start);
            total += nanos.get(nanos.size() - 1);
        }
        Collections.sort(nanos);
        print(work, nanos.get(nanos.size() / 2), answer, (cpuNanos() - cpuBefore) / nanos.size());
    }

    private void append() {
        IntConsumer warmUp = contender.appender(newTable());
        for (int file = 0; file < Math.min(WARM_UP_APPENDS, Sizes.APPENDS); file++) {
            warmUp.accept(file);
        }
        String table = newTable();
        IntConsumer appender = contender.appender(table);
        long[] times = new long[Sizes.APPENDS + 1];
        long[] cpu = new long[Sizes.APPENDS + 1];
        int tenth = Sizes.APPENDS / 10;
        for (int file = 0; file <= Sizes.APPENDS; file++) {
            if (file == 0 || file == tenth || file == Sizes.APPENDS - tenth || file == Sizes.APPENDS) {
                times[file] = System.nanoTime();
                cpu[file] = cpuNanos();
            }
            if (file < Sizes.APPENDS) {
                appender.accept(file);
            }
        }
        // Apache Iceberg reads what either has written.
        String answer = answerOf(new IcebergContender(folder).plan(table, false, false));
        int end = Sizes.APPENDS;
        print(Work.APPEND, times[end] - times[0], answer, cpu[end] - cpu[0]);
        print(Work.APPEND_FIRST, times[tenth] - times[0], answer, cpu[tenth] - cpu[0]);
        print(Work.APPEND_LAST, times[end] - times[end - tenth], answer, cpu[end] - cpu[end - tenth]);
    }

    private String newTable() {
        String name = "appended_" + UUID.randomUUID().toString().substring(0, 8);
        contender.create(name);
        return name;
    }

    private static long cpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    private static void print(Work work, long nanos, String answer, long cpuNanos) {
        System.out.printf(
                Locale.ROOT, "result\t%s\t%.1f\t%s\tCPU %.0f ms%n", work, nanos / 1e6, answer, cpuNanos / 1e6);
    }
}

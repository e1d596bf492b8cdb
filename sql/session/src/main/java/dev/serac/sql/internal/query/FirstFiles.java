package dev.serac.sql.internal.query;

import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.learn.RowLimit;
import dev.serac.engine.internal.read.TableRelation;
import dev.serac.sql.internal.Execution;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Plans a scan only until its files are sure to hold the rows that a LIMIT asks for. */
record FirstFiles(Execution execution, ScanRelation relation, RowLimit limit) {
    /** Where manifests cannot tell, the rows of this share of the files so far are counted. So a search in vain wastes little. */
    private static final int TRIED_SHARE = 8;

    List<ScanTask> plan() {
        ScanPlanner planner = relation.planner(execution, limit.filter());
        KnownRows known = new KnownRows(planner);
        // Remote files are read in waves, which stop by themselves.
        boolean mayTry =
                !relation.isRemote() && relation.testable(limit.filter()).equals(limit.filter());
        List<ScanTask> tasks = new ArrayList<>();
        long sure = 0;
        int tried = 1;
        Iterator<ScanTask> planned = planner.tasks().iterator();
        while (sure < limit.rows() && planned.hasNext()) {
            ScanTask task = relation.withCommittedLineage(planned.next());
            tasks.add(task);
            sure += known.leastCount(task);
            if (mayTry && sure < limit.rows() && tasks.size() == tried * TRIED_SHARE) {
                if (holdEnough(tasks.subList(0, tried))) {
                    return tasks.subList(0, tried);
                }
                tried *= TRIED_SHARE;
            }
        }
        return tasks;
    }

    private boolean holdEnough(List<ScanTask> tasks) {
        if (tasks.stream().mapToLong(task -> task.file().recordCount()).sum() < limit.rows()) {
            return false;
        }
        String rows = relation.values(execution, tasks, TableRelation.TASK, limit.filter());
        return execution.workspace().number("SELECT count(*) FROM (FROM (" + rows + ") LIMIT " + limit.rows() + ")")
                == limit.rows();
    }
}

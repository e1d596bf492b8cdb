package dev.serac.sql.internal;

import dev.serac.dialect.internal.function.Functions;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The words of SQL that editors complete and colour. Keywords are in upper case. */
public final class Vocabulary {
    public static final Set<String> STATEMENTS = of("""
        ALTER ANALYZE BEGIN CACHE CALL COMMENT COMMIT CREATE DECLARE DELETE DESCRIBE DROP EXECUTE EXPLAIN FROM INSERT MERGE REFRESH
        REPLACE RESET ROLLBACK SELECT SET SHOW SUMMARIZE TRUNCATE UNCACHE UPDATE USE VALUES WITH""");

    public static final Set<String> KEYWORDS = of(String.join(" ", STATEMENTS) + " " + """
        ADD AFTER ALL AND ANTI ARRAY AS ASC BETWEEN BIGINT BINARY BOOLEAN BRANCH BY CASE CAST CATALOGS COLUMN COLUMNS CROSS CUBE DATE
        DECIMAL DEFAULT DESC DISTINCT DISTRIBUTE DISTRIBUTED DIV DOUBLE ELSE END EVOLUTION EXCEPT EXISTS EXTENDED FALSE FIELD FIELDS
        FILTER FIRST FIXED FLOAT FULL FUNCTION GEOGRAPHY GEOMETRY GROUP GROUPING HAVING IDENTIFIER IF ILIKE IN INNER INT INTERSECT
        INTERVAL INTO IS JOIN LAST LATERAL LEFT LIKE LIMIT LOCALLY LOCATION MAP MATCHED NAMESPACE NAMESPACES NOT NULL NULLS OF OFFSET
        ON OR ORDER ORDERED OUTER OVER OVERWRITE PARTITION PARTITIONED PIVOT PURGE RECURSIVE RENAME RETAIN RETURN RIGHT RLIKE ROLLUP
        SCHEMA SEMI SETS SORT STRING STRUCT TABLE TABLES TABLESAMPLE TAG TBLPROPERTIES TEMPORARY THEN TIME TIMESTAMP TIMESTAMP_NTZ TO
        TRUE TYPE UNION UNORDERED UNPIVOT UNSET USING UUID VARIABLE VARIANT VERSION VIEW VIEWS WHEN WHERE WINDOW WITHIN WRITE ZONE""");

    private Vocabulary() {}

    /** In lower case and in order, without operators and keywords. */
    public static List<String> functions() {
        return Functions.allNames().stream()
                .filter(name -> name.matches("[a-z]\\w*") && !KEYWORDS.contains(name.toUpperCase(Locale.ROOT)))
                .sorted()
                .toList();
    }

    private static Set<String> of(String words) {
        return Set.of(words.split("\\s+"));
    }
}

package dev.serac.jdbc.internal;

import static java.util.stream.Collectors.joining;

import dev.serac.schema.Field;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Outcome;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The results of {@link DatabaseMetaData}, with the columns that JDBC prescribes. {@code #} marks a number, and {@code ?} a boolean. */
enum MetaDataResults {
    CATALOGS("TABLE_CAT"),
    SCHEMAS("TABLE_SCHEM TABLE_CATALOG"),
    TABLE_TYPES("TABLE_TYPE"),
    TABLES(
            "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION"),
    COLUMNS(
            "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE #BUFFER_LENGTH #DECIMAL_DIGITS"
                    + " #NUM_PREC_RADIX #NULLABLE REMARKS COLUMN_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH #ORDINAL_POSITION"
                    + " IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE #SOURCE_DATA_TYPE IS_AUTOINCREMENT IS_GENERATEDCOLUMN"),
    PRIMARY_KEYS("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #KEY_SEQ PK_NAME"),
    ROW_IDENTIFIERS(
            "#SCOPE COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE #BUFFER_LENGTH #DECIMAL_DIGITS #PSEUDO_COLUMN"),
    PROCEDURES(
            "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED_1 RESERVED_2 RESERVED_3 REMARKS #PROCEDURE_TYPE SPECIFIC_NAME"),
    PROCEDURE_COLUMNS(
            "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME #COLUMN_TYPE #DATA_TYPE TYPE_NAME #PRECISION #LENGTH"
                    + " #SCALE #RADIX #NULLABLE REMARKS COLUMN_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH #ORDINAL_POSITION"
                    + " IS_NULLABLE SPECIFIC_NAME"),
    TYPES(
            "TYPE_NAME #DATA_TYPE #PRECISION LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS #NULLABLE ?CASE_SENSITIVE #SEARCHABLE"
                    + " ?UNSIGNED_ATTRIBUTE ?FIXED_PREC_SCALE ?AUTO_INCREMENT LOCAL_TYPE_NAME #MINIMUM_SCALE #MAXIMUM_SCALE #SQL_DATA_TYPE"
                    + " #SQL_DATETIME_SUB #NUM_PREC_RADIX"),
    FOREIGN_KEYS(
            "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME #KEY_SEQ"
                    + " #UPDATE_RULE #DELETE_RULE FK_NAME PK_NAME #DEFERRABILITY"),
    INDEXES(
            "TABLE_CAT TABLE_SCHEM TABLE_NAME ?NON_UNIQUE INDEX_QUALIFIER INDEX_NAME #TYPE #ORDINAL_POSITION COLUMN_NAME ASC_OR_DESC"
                    + " #CARDINALITY #PAGES FILTER_CONDITION"),
    TABLE_PRIVILEGES("TABLE_CAT TABLE_SCHEM TABLE_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE"),
    COLUMN_PRIVILEGES("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE"),
    PSEUDO_COLUMNS(
            "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME #DATA_TYPE #COLUMN_SIZE #DECIMAL_DIGITS #NUM_PREC_RADIX COLUMN_USAGE"
                    + " REMARKS #CHAR_OCTET_LENGTH IS_NULLABLE"),
    FUNCTIONS("FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS #FUNCTION_TYPE SPECIFIC_NAME"),
    FUNCTION_COLUMNS(
            "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME COLUMN_NAME #COLUMN_TYPE #DATA_TYPE TYPE_NAME #PRECISION #LENGTH #SCALE"
                    + " #RADIX #NULLABLE REMARKS #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE SPECIFIC_NAME"),
    USER_TYPES("TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME #DATA_TYPE REMARKS #BASE_TYPE"),
    SUPER_TYPES("TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME"),
    SUPER_TABLES("TABLE_CAT TABLE_SCHEM TABLE_NAME SUPERTABLE_NAME"),
    ATTRIBUTES(
            "TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME #DATA_TYPE ATTR_TYPE_NAME #ATTR_SIZE #DECIMAL_DIGITS #NUM_PREC_RADIX #NULLABLE"
                    + " REMARKS ATTR_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE SCOPE_CATALOG"
                    + " SCOPE_SCHEMA SCOPE_TABLE #SOURCE_DATA_TYPE"),
    CLIENT_INFO("NAME #MAX_LEN DEFAULT_VALUE DESCRIPTION");

    private final String names;

    MetaDataResults(String names) {
        this.names = names;
    }

    /** A row may leave out its last values, which are then NULL. */
    ResultSet of(Stream<List<@Nullable Object>> rows) {
        List<Field> columns = Stream.of(names.split(" "))
                .map(name -> Field.optional(
                        name.replaceAll("[#?]", ""),
                        name.startsWith("#") ? Types.INT : name.startsWith("?") ? Types.BOOLEAN : Types.STRING))
                .toList();
        return JdbcResultSet.of(
                columns,
                rows.map(row -> Outcome.row(Arrays.copyOf(row.toArray(), columns.size())))
                        .toList());
    }

    ResultSet empty() {
        return of(Stream.empty());
    }

    /** A pattern of JDBC. As in SQL's names, case does not count. */
    static Predicate<String> like(@Nullable String pattern) {
        if (pattern == null) {
            return name -> true;
        }
        String regex = Pattern.compile("\\\\[\\\\%_]|%+|.", Pattern.DOTALL)
                .matcher(pattern)
                .results()
                .map(MatchResult::group)
                .map(part -> part.startsWith("%")
                        ? ".*"
                        : part.equals("_") ? "." : Pattern.quote(part.replaceFirst("^\\\\(?=.)", "")))
                .collect(joining());
        return Pattern.compile(regex, Pattern.DOTALL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
                .asMatchPredicate();
    }

    /** The pattern for one name. */
    static @Nullable String exactly(@Nullable String name) {
        return name == null ? null : name.replaceAll("[\\\\%_]", "\\\\$0");
    }
}

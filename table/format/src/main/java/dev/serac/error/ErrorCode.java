package dev.serac.error;

/**
 * What went wrong, in a form that programs can test. A code keeps its name, while messages may change. Where Spark has an
 * error condition for the same case, the code has its name and its SQLSTATE. {@code docs/errors.md} explains each one.
 */
public enum ErrorCode {
    // Names
    TABLE_OR_VIEW_NOT_FOUND("42P01"),
    VIEW_NOT_FOUND("42P01"),
    SCHEMA_NOT_FOUND("42704"),
    FIELD_NOT_FOUND("42704"),
    CATALOG_NOT_FOUND("42P08"),
    UNRESOLVED_COLUMN("42703"),
    UNRESOLVED_USING_COLUMN_FOR_JOIN("42703"),
    UNRESOLVED_ROUTINE("42883"),
    FAILED_TO_LOAD_ROUTINE("38000"),
    PATH_NOT_FOUND("42K03"),
    SQL_CONF_NOT_FOUND("42K0I"),
    SNAPSHOT_NOT_FOUND("42704"),
    REF_NOT_FOUND("42704"),
    OBJECT_NOT_FOUND("42704"),
    TABLE_OR_VIEW_ALREADY_EXISTS("42P07"),
    VIEW_ALREADY_EXISTS("42P07"),
    TEMP_TABLE_OR_VIEW_ALREADY_EXISTS("42P07"),
    SCHEMA_ALREADY_EXISTS("42P06"),
    COLUMN_ALREADY_EXISTS("42711"),
    FIELD_ALREADY_EXISTS("42710"),
    PATH_ALREADY_EXISTS("42K04"),
    REF_ALREADY_EXISTS("42710"),
    OBJECT_ALREADY_EXISTS("42710"),
    AMBIGUOUS_REFERENCE("42704"),
    EXPECT_TABLE_NOT_VIEW("42809"),
    SCHEMA_NOT_EMPTY("2BP01"),

    // Statements
    PARSE_SYNTAX_ERROR("42601"),
    PARSE_EMPTY_STATEMENT("42617"),
    UNBOUND_SQL_PARAMETER("42P02"),
    REQUIRED_PARAMETER_NOT_FOUND("4274K"),
    UNRECOGNIZED_PARAMETER_NAME("4274K"),
    DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT("4274K"),
    UNEXPECTED_POSITIONAL_ARGUMENT("4274K"),
    WRONG_NUM_ARGS("42605"),
    DATATYPE_MISMATCH("42K09"),
    MISSING_AGGREGATION("42803"),
    NUM_COLUMNS_MISMATCH("42826"),
    INSERT_COLUMN_ARITY_MISMATCH("21S01"),
    CREATE_VIEW_COLUMN_ARITY_MISMATCH("21S01"),
    INCOMPATIBLE_DATA_FOR_TABLE("KD000"),
    NON_PARTITION_COLUMN("42000"),
    INVALID_DEFAULT_VALUE("42623"),
    DUPLICATE_KEY("23505"),
    DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION("22003"),
    MULTIPLE_TIME_TRAVEL_SPEC("42K0E"),
    RECURSIVE_VIEW("42K0H"),
    UNSUPPORTED_FEATURE("0A000"),
    UNSUPPORTED_DATATYPE("0A000"),
    NOT_SUPPORTED_CHANGE_COLUMN("0A000"),
    INVALID_INPUT("42000"),

    // Values
    CAST_INVALID_INPUT("22018"),
    CAST_OVERFLOW("22003"),
    CAST_OVERFLOW_IN_TABLE_INSERT("22003"),
    NUMERIC_VALUE_OUT_OF_RANGE("22003"),
    ARITHMETIC_OVERFLOW("22003"),
    DIVIDE_BY_ZERO("22012"),
    REMAINDER_BY_ZERO("22012"),
    NOT_NULL_ASSERT_VIOLATION("42000"),
    MERGE_CARDINALITY_VIOLATION("23K01"),
    SCALAR_SUBQUERY_TOO_MANY_ROWS("21000"),
    MALFORMED_RECORD_IN_PARSING("22023"),
    INVALID_VALUE("22000"),

    // Transactions, storage and resources
    COMMIT_CONFLICT("40001"),
    COMMIT_STATE_UNKNOWN("08007"),
    READ_ONLY("25006"),
    NOT_ALLOWED_IN_TRANSACTION("25001"),
    NO_ACTIVE_TRANSACTION("25000"),
    OPERATION_CANCELED("HY008"),
    ACCESS_DENIED("42501"),
    UNABLE_TO_ACQUIRE_MEMORY("53200"),
    STORAGE_FAILURE("58030"),
    DAMAGED_FILE("XX001"),
    INTERNAL_ERROR("XX000"),
    UNCLASSIFIED("HY000");

    private final String sqlState;

    ErrorCode(String sqlState) {
        this.sqlState = sqlState;
    }

    /** The SQLSTATE. For a few codes the JDBC driver reports another, which JDBC's tools know better. */
    public String sqlState() {
        return sqlState;
    }

    /** A message as it is shown to people, with this code in brackets at the end of its first line. */
    public String label(String message) {
        int end = message.indexOf('\n') < 0 ? message.length() : message.indexOf('\n');
        return message.substring(0, end) + " [" + name() + "]" + message.substring(end);
    }
}

package dev.serac.jdbc.internal;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers the 180 questions of {@link DatabaseMetaData}, of which all but a few have one answer for every connection. */
record MetaDataAnswers(JdbcConnection connection) implements InvocationHandler {
    /** The other questions of yes or no get no. */
    private static final Set<String> YES = Set.of("""
            allProceduresAreCallable allTablesAreSelectable nullsAreSortedLow usesLocalFiles
            storesMixedCaseIdentifiers storesMixedCaseQuotedIdentifiers nullPlusNonNullIsNull
            isCatalogAtStart locatorsUpdateCopy supportsAlterTableWithAddColumn
            supportsAlterTableWithDropColumn supportsColumnAliasing supportsTableCorrelationNames
            supportsExpressionsInOrderBy supportsOrderByUnrelated supportsGroupBy supportsGroupByUnrelated
            supportsGroupByBeyondSelect supportsLikeEscapeClause supportsMultipleTransactions
            supportsNonNullableColumns supportsMinimumSQLGrammar supportsOuterJoins supportsFullOuterJoins
            supportsLimitedOuterJoins supportsSchemasInDataManipulation supportsSchemasInProcedureCalls
            supportsSchemasInTableDefinitions supportsCatalogsInDataManipulation
            supportsCatalogsInProcedureCalls supportsCatalogsInTableDefinitions
            supportsSubqueriesInComparisons supportsSubqueriesInExists supportsSubqueriesInIns
            supportsCorrelatedSubqueries supportsUnion supportsUnionAll
            supportsOpenCursorsAcrossCommit supportsOpenStatementsAcrossCommit
            supportsOpenStatementsAcrossRollback supportsTransactions
            supportsDataManipulationTransactionsOnly supportsBatchUpdates""".split("\\s+"));

    static DatabaseMetaData of(JdbcConnection connection) {
        return (DatabaseMetaData) Proxy.newProxyInstance(
                MetaDataAnswers.class.getClassLoader(),
                new Class<?>[] {DatabaseMetaData.class},
                new MetaDataAnswers(connection));
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public Object invoke(Object self, Method method, Object[] given) throws SQLException {
        CatalogMetaData catalog = new CatalogMetaData(connection);
        return switch (method.getName()) {
            case "equals" -> self == given[0];
            case "hashCode" -> System.identityHashCode(self);
            case "toString" -> "The metadata of " + connection.url();
            case "isWrapperFor" -> ((Class<?>) given[0]).isInstance(self);
            case "unwrap" -> Unwrappable.as((Class<?>) given[0], self);
            case "getConnection" -> connection;
            case "getURL" -> connection.url();
            case "isReadOnly" -> connection.isReadOnly();
            case "getCatalogs" -> catalog.getCatalogs();
            case "getSchemas" -> catalog.getSchemas(text(given, 0), text(given, 1));
            case "getTableTypes" -> catalog.getTableTypes();
            case "getTypeInfo" -> catalog.getTypeInfo();
            case "getTables" -> catalog.getTables(text(given, 0), text(given, 1), text(given, 2), (String[]) given[3]);
            case "getColumns" -> catalog.getColumns(text(given, 0), text(given, 1), text(given, 2), text(given, 3));
            case "getPrimaryKeys" -> catalog.getPrimaryKeys(text(given, 0), text(given, 1), (String) given[2]);
            case "getBestRowIdentifier" ->
                catalog.getBestRowIdentifier(text(given, 0), text(given, 1), (String) given[2]);
            case "getProcedures" -> catalog.getProcedures(text(given, 0), text(given, 1), text(given, 2));
            case "getProcedureColumns" ->
                catalog.getProcedureColumns(text(given, 0), text(given, 1), text(given, 2), text(given, 3));
            default -> fixed(method, given);
        };
    }

    private static Object fixed(Method method, Object[] given) {
        return switch (method.getName()) {
            case "getUserName", "getExtraNameCharacters" -> "";
            case "getDatabaseProductName" -> "Serac";
            case "getDatabaseProductVersion", "getDriverVersion" -> DriverVersion.version();
            case "getDriverName" -> "Serac JDBC";
            case "getDriverMajorVersion", "getDatabaseMajorVersion" -> DriverVersion.part(0);
            case "getDriverMinorVersion", "getDatabaseMinorVersion" -> DriverVersion.part(1);
            case "getIdentifierQuoteString" -> "`";
            case "getSQLKeywords" ->
                "ANTI,BRANCH,CLUSTER,DISTRIBUTE,DIV,EXPLAIN,ILIKE,LIMIT,MINUS,NAMESPACE,OFFSET,OVERWRITE,PARTITIONED,PIVOT,REGEXP,RLIKE,SEMI,SHOW,SORT,TAG,TBLPROPERTIES,UNPIVOT";
            case "getNumericFunctions" ->
                "ABS,ACOS,ASIN,ATAN,ATAN2,CEILING,COS,COT,DEGREES,EXP,FLOOR,LOG,LOG10,MOD,PI,POWER,RADIANS,RAND,ROUND,SIGN,SIN,SQRT,TAN";
            case "getStringFunctions" ->
                "ASCII,CHAR,CHAR_LENGTH,CHARACTER_LENGTH,CONCAT,LCASE,LEFT,LENGTH,LOCATE,LTRIM,OCTET_LENGTH,POSITION,REPEAT,REPLACE,RIGHT,RTRIM,SOUNDEX,SPACE,SUBSTRING,UCASE";
            case "getSystemFunctions" -> "DATABASE,IFNULL,USER";
            case "getTimeDateFunctions" ->
                "CURDATE,CURRENT_DATE,CURRENT_TIME,CURRENT_TIMESTAMP,CURTIME,DAYNAME,DAYOFMONTH,DAYOFWEEK,DAYOFYEAR,EXTRACT,HOUR,MINUTE,MONTH,MONTHNAME,NOW,QUARTER,SECOND,TIMESTAMPADD,TIMESTAMPDIFF,WEEK,YEAR";
            case "getSearchStringEscape" -> "\\";
            case "getSchemaTerm" -> "namespace";
            case "getProcedureTerm" -> "procedure";
            case "getCatalogTerm" -> "catalog";
            case "getCatalogSeparator" -> ".";
            case "getDefaultTransactionIsolation" -> Connection.TRANSACTION_SERIALIZABLE;
            case "getResultSetHoldability" -> ResultSet.HOLD_CURSORS_OVER_COMMIT;
            case "getJDBCMajorVersion" -> 4;
            case "getJDBCMinorVersion" -> 2;
            case "getSQLStateType" -> DatabaseMetaData.sqlStateSQL;
            case "getRowIdLifetime" -> RowIdLifetime.ROWID_UNSUPPORTED;
            case "getColumnPrivileges" -> MetaDataResults.COLUMN_PRIVILEGES.empty();
            case "getTablePrivileges" -> MetaDataResults.TABLE_PRIVILEGES.empty();
            case "getVersionColumns" -> MetaDataResults.ROW_IDENTIFIERS.empty();
            case "getImportedKeys", "getExportedKeys", "getCrossReference" -> MetaDataResults.FOREIGN_KEYS.empty();
            case "getIndexInfo" -> MetaDataResults.INDEXES.empty();
            case "getUDTs" -> MetaDataResults.USER_TYPES.empty();
            case "getSuperTypes" -> MetaDataResults.SUPER_TYPES.empty();
            case "getSuperTables" -> MetaDataResults.SUPER_TABLES.empty();
            case "getAttributes" -> MetaDataResults.ATTRIBUTES.empty();
            case "getClientInfoProperties" -> MetaDataResults.CLIENT_INFO.empty();
            case "getFunctions" -> MetaDataResults.FUNCTIONS.empty();
            case "getFunctionColumns" -> MetaDataResults.FUNCTION_COLUMNS.empty();
            case "getPseudoColumns" -> MetaDataResults.PSEUDO_COLUMNS.empty();
            // A lower level is served by the highest.
            case "supportsTransactionIsolationLevel" ->
                Set.of(
                                Connection.TRANSACTION_SERIALIZABLE,
                                Connection.TRANSACTION_REPEATABLE_READ,
                                Connection.TRANSACTION_READ_COMMITTED,
                                Connection.TRANSACTION_READ_UNCOMMITTED)
                        .contains(given[0]);
            case "supportsResultSetType" -> given[0].equals(ResultSet.TYPE_FORWARD_ONLY);
            case "supportsResultSetConcurrency" ->
                given[0].equals(ResultSet.TYPE_FORWARD_ONLY) && given[1].equals(ResultSet.CONCUR_READ_ONLY);
            case "supportsResultSetHoldability" -> given[0].equals(ResultSet.HOLD_CURSORS_OVER_COMMIT);
            case "getMaxLogicalLobSize" -> 0L;
            // The numbers that are left are limits, and 0 is none.
            default -> method.getReturnType() == int.class ? (Object) 0 : (Object) YES.contains(method.getName());
        };
    }

    /** A method without parameters gets no array. */
    private static @Nullable String text(Object @Nullable [] given, int index) {
        return given == null ? null : (String) given[index];
    }
}

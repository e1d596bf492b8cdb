package dev.serac.jdbc.internal;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;

/** The kinds of object that Iceberg's catalogs do not have. */
public abstract class AbsentObjects implements DatabaseMetaData {
    @Override
    public ResultSet getColumnPrivileges(String catalog, String schema, String table, String columnNamePattern) {
        return MetaDataResults.COLUMN_PRIVILEGES.empty();
    }

    @Override
    public ResultSet getTablePrivileges(String catalog, String schemaPattern, String tableNamePattern) {
        return MetaDataResults.TABLE_PRIVILEGES.empty();
    }

    @Override
    public ResultSet getVersionColumns(String catalog, String schema, String table) {
        return MetaDataResults.ROW_IDENTIFIERS.empty();
    }

    @Override
    public ResultSet getImportedKeys(String catalog, String schema, String table) {
        return MetaDataResults.FOREIGN_KEYS.empty();
    }

    @Override
    public ResultSet getExportedKeys(String catalog, String schema, String table) {
        return MetaDataResults.FOREIGN_KEYS.empty();
    }

    @Override
    public ResultSet getCrossReference(
            String parentCatalog,
            String parentSchema,
            String parentTable,
            String foreignCatalog,
            String foreignSchema,
            String foreignTable) {
        return MetaDataResults.FOREIGN_KEYS.empty();
    }

    @Override
    public ResultSet getIndexInfo(String catalog, String schema, String table, boolean unique, boolean approximate) {
        return MetaDataResults.INDEXES.empty();
    }

    @Override
    public ResultSet getUDTs(String catalog, String schemaPattern, String typeNamePattern, int[] types) {
        return MetaDataResults.USER_TYPES.empty();
    }

    @Override
    public ResultSet getSuperTypes(String catalog, String schemaPattern, String typeNamePattern) {
        return MetaDataResults.SUPER_TYPES.empty();
    }

    @Override
    public ResultSet getSuperTables(String catalog, String schemaPattern, String tableNamePattern) {
        return MetaDataResults.SUPER_TABLES.empty();
    }

    @Override
    public ResultSet getAttributes(
            String catalog, String schemaPattern, String typeNamePattern, String attributeNamePattern) {
        return MetaDataResults.ATTRIBUTES.empty();
    }

    @Override
    public ResultSet getClientInfoProperties() {
        return MetaDataResults.CLIENT_INFO.empty();
    }

    @Override
    public ResultSet getFunctions(String catalog, String schemaPattern, String functionNamePattern) {
        return MetaDataResults.FUNCTIONS.empty();
    }

    @Override
    public ResultSet getFunctionColumns(
            String catalog, String schemaPattern, String functionNamePattern, String columnNamePattern) {
        return MetaDataResults.FUNCTION_COLUMNS.empty();
    }

    @Override
    public ResultSet getPseudoColumns(
            String catalog, String schemaPattern, String tableNamePattern, String columnNamePattern) {
        return MetaDataResults.PSEUDO_COLUMNS.empty();
    }
}

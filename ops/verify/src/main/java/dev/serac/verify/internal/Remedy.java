package dev.serac.verify.internal;

/** What a user can do about a finding. */
enum Remedy {
    EARLIER_METADATA("Restore the metadata file from a backup, or register the table again from an earlier one."),
    REPLACE_REF("Replace the branch or tag, with a valid retention."),
    SET_ORDER("Give the table another order with ALTER TABLE … WRITE ORDERED BY."),
    SET_MAPPING("Correct or unset the table property schema.name-mapping.default."),
    REPAIR("Run verify --repair."),
    ROLL_BACK("Return to the last sound snapshot with verify --repair --roll-back."),
    RESTORE("Restore the file from a backup, or return to the last sound snapshot with verify --repair --roll-back."),
    RESTORE_OR_DROP(
            "Restore the file from a backup. Failing that, verify --repair gives up its rows with --drop-missing, or returns to the last sound snapshot with --roll-back."),
    RESTORE_OR_REPAIR(
            "If the file was changed, restore it from a backup. If only the record of it is wrong, run verify --repair."),
    DROP_NOT_NULL("Make the column optional with ALTER COLUMN … DROP NOT NULL."),
    REWRITE("Write the file's rows anew, with UPDATE … SET a column to itself WHERE _file is this file."),
    DELETE_COPIES("Find the rows with GROUP BY _row_id HAVING count(*) > 1, and delete the copies."),
    REWRITE_DELETES("Run rewrite_position_delete_files with the option rewrite-all."),
    GO_BACK_FIRST(
            "Later snapshots may have inherited this. Before any expiry, check their rows, or return to the snapshot before it with rollback_to_snapshot."),
    EXPIRE(
            "No branch or tag points to these snapshots. Unless time travel needs them, remove them with expire_snapshots.");

    private final String text;

    Remedy(String text) {
        this.text = text;
    }

    /** Whether the rows can be put right where they are, so that going back would lose changes for nothing. */
    boolean isByStatement() {
        return this == DROP_NOT_NULL || this == REWRITE || this == REWRITE_DELETES || this == DELETE_COPIES;
    }

    @Override
    public String toString() {
        return text;
    }
}

package dev.serac.format.internal.metadata;

import dev.serac.schema.Schema;
import java.util.Map;
import java.util.Set;

/** One step of a commit to a view: the view updates of the REST spec. */
public sealed interface ViewUpdate {
    void applyTo(ViewEditor editor);

    /** Gives the view its identity. */
    record AssignUuid(String uuid) implements ViewUpdate {
        @Override
        public void applyTo(ViewEditor editor) {
            editor.assignUuid(uuid);
        }
    }

    /** States the format version, of which there is one. */
    record UpgradeFormatVersion(int version) implements ViewUpdate {
        @Override
        public void applyTo(ViewEditor editor) {
            editor.upgrade(version);
        }
    }

    /** Adds a schema, or finds an equal one. */
    record AddSchema(Schema schema) implements ViewUpdate {
        @Override
        public void applyTo(ViewEditor editor) {
            editor.addSchema(schema);
        }
    }

    /** Moves the place of new metadata files. */
    record SetLocation(String location) implements ViewUpdate {
        @Override
        public void applyTo(ViewEditor editor) {
            editor.setLocation(location);
        }
    }

    /** Adds or changes properties. */
    record SetProperties(Map<String, String> properties) implements ViewUpdate {
        @Override
        public void applyTo(ViewEditor editor) {
            editor.setProperties(properties);
        }
    }

    /** Removes properties. */
    record RemoveProperties(Set<String> names) implements ViewUpdate {
        @Override
        public void applyTo(ViewEditor editor) {
            editor.removeProperties(names);
        }
    }

    /** Adds a version, or finds an equal one, without making it current. */
    record AddVersion(ViewVersion version) implements ViewUpdate {
        @Override
        public void applyTo(ViewEditor editor) {
            editor.addVersion(version);
        }
    }

    /** Chooses the current version. */
    record SetCurrentVersion(int versionId) implements ViewUpdate {
        @Override
        public void applyTo(ViewEditor editor) {
            editor.setCurrentVersion(versionId);
        }
    }
}

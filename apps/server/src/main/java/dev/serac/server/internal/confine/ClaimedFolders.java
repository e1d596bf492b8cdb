package dev.serac.server.internal.confine;

import java.util.List;

/**
 * The folders of one table.
 *
 * @param enclaves other tables' folders inside those, which can only have been made past the server
 */
public record ClaimedFolders(List<CanonicalPath> folders, List<CanonicalPath> enclaves) {
    /** The innermost folder decides. */
    boolean covers(CanonicalPath site) {
        return depthIn(folders, site) > depthIn(enclaves, site);
    }

    private static int depthIn(List<CanonicalPath> candidates, CanonicalPath site) {
        int deepest = -1;
        for (CanonicalPath folder : candidates) {
            if (folder.covers(site)) {
                deepest = Math.max(deepest, folder.path().length());
            }
        }
        return deepest;
    }
}

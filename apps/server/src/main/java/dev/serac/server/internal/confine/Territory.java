package dev.serac.server.internal.confine;

import java.util.List;

/**
 * The folders of one table.
 *
 * @param enclaves other tables' folders inside those, which can only have been made past the server
 */
public record Territory(List<Site> folders, List<Site> enclaves) {
    /** The innermost folder decides. */
    boolean covers(Site site) {
        return depthIn(folders, site) > depthIn(enclaves, site);
    }

    private static int depthIn(List<Site> candidates, Site site) {
        int deepest = -1;
        for (Site folder : candidates) {
            if (folder.covers(site)) {
                deepest = Math.max(deepest, folder.path().length());
            }
        }
        return deepest;
    }
}

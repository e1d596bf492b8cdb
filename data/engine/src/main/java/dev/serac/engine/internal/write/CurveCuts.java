package dev.serac.engine.internal.write;

import java.util.ArrayList;
import java.util.List;

/**
 * Chooses where files end on a curve. A file that straddles one of the curve's long jumps has bounds that cover much of the table,
 * so cuts go to the coarsest cell edge that leaves the files near their size.
 */
final class CurveCuts {
    private static final double LEAST_SHARE = 0.8;
    private static final double MOST_SHARE = 1.25;

    private final long[] places;
    private final double perRange;
    private final List<Long> cuts = new ArrayList<>();

    private CurveCuts(long[] places, int ranges) {
        this.places = places;
        this.perRange = (double) places.length / ranges;
    }

    /**
     * The last place of each range but the last. There are fewer when too many rows share a place.
     *
     * @param places of a sample, ascending
     */
    static List<Long> of(long[] places, int ranges) {
        CurveCuts cutter = new CurveCuts(places, ranges);
        cutter.cut(0, places.length, ranges);
        return cutter.cuts;
    }

    private void cut(int from, int to, int ranges) {
        int best = -1;
        double bestScore = Double.NEGATIVE_INFINITY;
        for (int at = from + 1; at < to && ranges > 1; at++) {
            if (places[at] != places[at - 1]) {
                int before = rangesBefore(from, at, to, ranges);
                boolean sized = fits(at - from, before) && fits(to - at, ranges - before);
                double offCentre = Math.abs((double) (at - from) / (to - from) - (double) (ranges >> 1) / ranges);
                double score = (sized ? levelAt(at) + 1 : 0) - offCentre;
                if (score > bestScore) {
                    bestScore = score;
                    best = at;
                }
            }
        }
        if (best > 0) {
            int before = rangesBefore(from, best, to, ranges);
            cut(from, best, before);
            cuts.add((places[best] >> levelAt(best) << levelAt(best)) - 1);
            cut(best, to, ranges - before);
        }
    }

    private static int rangesBefore(int from, int at, int to, int ranges) {
        return (int) Math.max(1, Math.min(ranges - 1, Math.round((double) ranges * (at - from) / (to - from))));
    }

    private boolean fits(int rows, int ranges) {
        return rows >= LEAST_SHARE * perRange * ranges && rows <= MOST_SHARE * perRange * ranges;
    }

    /** The highest bit that changes. */
    private int levelAt(int at) {
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(places[at] ^ places[at - 1]);
    }
}

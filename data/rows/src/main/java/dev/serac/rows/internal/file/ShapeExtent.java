package dev.serac.rows.internal.file;

import dev.serac.format.internal.value.BoundingBox;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Type;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryCollection;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;

/** Gathers a box that holds every point of some shapes, their edges and insides included. */
public final class ShapeExtent {
    /** In degrees; far more than the rounding error of an edge's highest point. */
    private static final double MARGIN = 1e-7;

    private final Type type;
    private final WKBReader reader = new WKBReader();
    private double west = Double.POSITIVE_INFINITY;
    private double east = Double.NEGATIVE_INFINITY;
    private double south = Double.POSITIVE_INFINITY;
    private double north = Double.NEGATIVE_INFINITY;
    // The two sides of a box across the antimeridian.
    private double leastEastern = Double.POSITIVE_INFINITY;
    private double greatestWestern = Double.NEGATIVE_INFINITY;
    private boolean crossesAntimeridian;
    private boolean crossesGreenwich;
    private boolean unsure;

    public ShapeExtent(Type type) {
        this.type = type;
    }

    /** Adds a shape, or throws {@link IllegalArgumentException} when the bytes are not WKB. */
    public ShapeExtent add(Bytes wkb) {
        if (wkb.length() == 0 || (wkb.array()[0] & ~1) != 0) {
            throw new IllegalArgumentException("it does not start with a byte order");
        }
        try {
            addShape(reader.read(wkb.array()));
            return this;
        } catch (ParseException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Null when there is no point, or when no box is certain. */
    public @Nullable BoundingBox box() {
        if (unsure || west > east || south > north) {
            return null;
        }
        boolean mayWrap = type instanceof Type.Geography && west < 0 && east >= 0 && !crossesGreenwich;
        if (mayWrap && (crossesAntimeridian || greatestWestern + 360 - leastEastern < east - west)) {
            return new BoundingBox(leastEastern, south, greatestWestern, north);
        }
        return crossesAntimeridian
                ? new BoundingBox(-180, south, 180, north)
                : new BoundingBox(west, south, east, north);
    }

    /** Whether one of the shapes may touch a box. */
    public boolean mightIntersect(BoundingBox other) {
        BoundingBox box = box();
        return box == null ? unsure : box.intersects(other);
    }

    private void addShape(Geometry shape) {
        if (shape instanceof GeometryCollection) {
            for (int i = 0; i < shape.getNumGeometries(); i++) {
                addShape(shape.getGeometryN(i));
            }
        } else if (shape instanceof Polygon polygon) {
            Coordinate[] shell = polygon.getExteriorRing().getCoordinates();
            addPath(shell);
            unsure |= type instanceof Type.Geography && shell.length > 0 && mayHoldPole(shell);
            for (int i = 0; i < polygon.getNumInteriorRing(); i++) {
                addPath(polygon.getInteriorRingN(i).getCoordinates());
            }
        } else {
            addPath(shape.getCoordinates());
        }
    }

    private void addPath(Coordinate[] points) {
        for (int i = 0; i < points.length; i++) {
            double x = points[i].x;
            double y = points[i].y;
            if (!Double.isNaN(x)) {
                west = Math.min(west, x);
                east = Math.max(east, x);
            }
            if (!Double.isNaN(y)) {
                south = Math.min(south, y);
                north = Math.max(north, y);
            }
            if (type instanceof Type.Geography geography) {
                unsure |= !(Math.abs(x) <= 180 && Math.abs(y) <= 90);
                if (x >= 0) {
                    leastEastern = Math.min(leastEastern, x);
                } else {
                    greatestWestern = Math.max(greatestWestern, x);
                }
                if (i > 0) {
                    unsure |= !geography.algorithm().equals("spherical");
                    addArc(points[i - 1], points[i]);
                }
            }
        }
    }

    /** An edge is the shorter arc of a great circle, which bulges towards a pole. */
    private void addArc(Coordinate from, Coordinate to) {
        double step = step(from, to);
        if (Math.abs(step) > 179.9 || Math.abs(from.y) > 89.9 || Math.abs(to.y) > 89.9) {
            unsure = true;
            return;
        }
        if (Math.abs(to.x - from.x) > 180) {
            crossesAntimeridian = true;
        } else if ((from.x < 0) != (to.x < 0)) {
            crossesGreenwich = true;
        }
        // Along the circle, tan(latitude) = start * cos(t) + slope * sin(t), where t is the longitude travelled.
        double span = Math.toRadians(Math.abs(step));
        if (span == 0) {
            return;
        }
        double start = Math.tan(Math.toRadians(from.y));
        double end = Math.tan(Math.toRadians(to.y));
        double slope = (end - start * Math.cos(span)) / Math.sin(span);
        double endSlope = (end * Math.cos(span) - start) / Math.sin(span);
        double peak = Math.min(90, Math.toDegrees(Math.atan(Math.hypot(start, slope))) + MARGIN);
        if (slope > 0 && endSlope < 0) {
            north = Math.max(north, peak);
        } else if (slope < 0 && endSlope > 0) {
            south = Math.min(south, -peak);
        }
    }

    /** A ring around the axis holds a pole. To readers that go by orientation, a clockwise one holds both. */
    private static boolean mayHoldPole(Coordinate[] ring) {
        double winding = 0;
        double clockwiseArea = 0;
        for (int i = 1; i < ring.length; i++) {
            double step = step(ring[i - 1], ring[i]);
            double from = Math.tan(Math.toRadians(ring[i - 1].y) / 2);
            double to = Math.tan(Math.toRadians(ring[i].y) / 2);
            winding += step;
            clockwiseArea += Math.atan2(Math.tan(Math.toRadians(step) / 2) * (from + to), 1 + from * to);
        }
        // The sum is half of the area, and a hemisphere's is pi. Other readers take the smaller side of a ring.
        return Math.abs(winding) > 180 || clockwiseArea > 0 || clockwiseArea <= -Math.PI;
    }

    private static double step(Coordinate from, Coordinate to) {
        return Math.IEEEremainder(to.x - from.x, 360);
    }
}

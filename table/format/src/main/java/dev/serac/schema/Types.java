package dev.serac.schema;

import java.util.List;

/** Makes {@link Type}s. Field ids are assigned when a type becomes part of a table. */
public final class Types {
    /** Longitude and latitude on WGS84. */
    public static final String DEFAULT_CRS = "OGC:CRS84";

    public static final Type UNKNOWN = new Type.Simple(Type.Kind.UNKNOWN);
    public static final Type BOOLEAN = new Type.Simple(Type.Kind.BOOLEAN);
    public static final Type INT = new Type.Simple(Type.Kind.INT);
    public static final Type LONG = new Type.Simple(Type.Kind.LONG);
    public static final Type FLOAT = new Type.Simple(Type.Kind.FLOAT);
    public static final Type DOUBLE = new Type.Simple(Type.Kind.DOUBLE);
    public static final Type DATE = new Type.Simple(Type.Kind.DATE);
    public static final Type TIME = new Type.Simple(Type.Kind.TIME);
    public static final Type TIMESTAMP = new Type.Simple(Type.Kind.TIMESTAMP);
    public static final Type TIMESTAMPTZ = new Type.Simple(Type.Kind.TIMESTAMPTZ);
    public static final Type TIMESTAMP_NS = new Type.Simple(Type.Kind.TIMESTAMP_NS);
    public static final Type TIMESTAMPTZ_NS = new Type.Simple(Type.Kind.TIMESTAMPTZ_NS);
    public static final Type STRING = new Type.Simple(Type.Kind.STRING);
    public static final Type UUID = new Type.Simple(Type.Kind.UUID);
    public static final Type BINARY = new Type.Simple(Type.Kind.BINARY);
    public static final Type VARIANT = new Type.Simple(Type.Kind.VARIANT);
    public static final Type GEOMETRY = new Type.Geometry(DEFAULT_CRS);
    public static final Type GEOGRAPHY = new Type.Geography(DEFAULT_CRS, "spherical");

    private Types() {}

    public static Type decimal(int precision, int scale) {
        return new Type.Decimal(precision, scale);
    }

    public static Type fixed(int length) {
        return new Type.Fixed(length);
    }

    public static Type.Struct struct(Field... fields) {
        return new Type.Struct(List.of(fields));
    }

    /** A list whose elements may be null. */
    public static Type list(Type element) {
        return new Type.ListOf(Field.optional("element", element));
    }

    /** A map whose values may be null. */
    public static Type map(Type key, Type value) {
        return new Type.MapOf(Field.required("key", key), Field.optional("value", value));
    }
}

package dev.serac.tasks.internal.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.value.Bytes;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The JSON of one task or result. Jackson takes objects apart and puts them together. Each value but text is an array that starts
 * with its type, since a field's declared type may not tell. An object that is met again, such as a delete file that many data
 * files share, is only its number.
 */
final class Message {
    private static final Map<String, Class<?>> PLAIN = Stream.<Class<?>>of(
                    Boolean.class,
                    Character.class,
                    Integer.class,
                    Long.class,
                    Float.class,
                    Double.class,
                    BigDecimal.class,
                    UUID.class,
                    byte[].class,
                    long[].class)
            .collect(Collectors.toMap(Class::getSimpleName, type -> type));

    private static final JsonFactory UNLIMITED = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .build();

    private static final ObjectMapper MAPPER = new ObjectMapper(UNLIMITED)
            .setVisibility(PropertyAccessor.ALL, Visibility.NONE)
            .setVisibility(PropertyAccessor.FIELD, Visibility.ANY)
            .setAnnotationIntrospector(new NopAnnotationIntrospector() {
                @Override
                public @Nullable Object findSerializer(Annotated field) {
                    return holdsObject(field) ? ValueWriter.class : null;
                }

                @Override
                public @Nullable Object findDeserializer(Annotated field) {
                    return holdsObject(field) ? ValueReader.class : null;
                }
            });

    private record Root(Object value) {}

    private final List<TableMetadata> tables;
    private final IdentityHashMap<Object, Integer> written = new IdentityHashMap<>();
    private final List<Object> made = new ArrayList<>();

    /** @param tables gains those that it lacks */
    Message(List<TableMetadata> tables) {
        this.tables = tables;
    }

    byte[] write(Object value) {
        try {
            return MAPPER.writer().withAttribute(Message.class, this).writeValueAsBytes(new Root(value));
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    Object read(byte[] json) {
        try {
            return MAPPER.reader().withAttribute(Message.class, this).readValue(json, Root.class).value;
        } catch (IOException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    private static final class ValueWriter extends JsonSerializer<Object> {
        @Override
        public void serialize(@Nullable Object value, JsonGenerator json, SerializerProvider context)
                throws IOException {
            Message message = (Message) context.getAttribute(Message.class);
            if (value == null || value instanceof String || message.written.containsKey(value)) {
                context.defaultSerializeValue(
                        message.written.containsKey(value) ? message.written.get(value) : value, json);
                return;
            }
            json.writeStartArray();
            List<?> parts = message.partsOf(value);
            if (parts != null) {
                for (Object part : parts) {
                    serialize(part, json, context);
                }
            } else if (PLAIN.containsValue(value.getClass())) {
                json.writeString(value.getClass().getSimpleName());
                context.defaultSerializeValue(value, json);
            } else {
                json.writeString(
                        own(value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass())
                                .getName());
                context.defaultSerializeValue(value, json);
                message.written.put(value, message.written.size());
            }
            json.writeEndArray();
        }
    }

    private static final class ValueReader extends JsonDeserializer<Object> {
        @Override
        public @Nullable Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            Message message = (Message) context.getAttribute(Message.class);
            if (!json.isExpectedStartArrayToken()) {
                return json.hasToken(JsonToken.VALUE_NUMBER_INT)
                        ? message.made.get(json.getIntValue())
                        : json.getValueAsString();
            }
            String tag = json.nextTextValue();
            Class<?> type = tag.contains(".") ? own(load(tag)) : PLAIN.get(tag);
            List<@Nullable Object> parts = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                parts.add(type == null ? deserialize(json, context) : context.readValue(json, type));
            }
            if (tag.contains(".")) {
                message.made.add(parts.get(0));
            }
            return type == null ? message.fromParts(tag, parts) : parts.get(0);
        }
    }

    /** A tag and the values that stand for this one; null where Jackson's own form will do. */
    private @Nullable List<?> partsOf(Object value) {
        if (value instanceof Collection<?> items) {
            return tagged(items instanceof Set<?> ? "set" : "list", items.stream());
        } else if (value instanceof Map<?, ?> map) {
            return tagged("map", map.entrySet().stream().flatMap(entry -> Stream.of(entry.getKey(), entry.getValue())));
        } else if (value instanceof SortedIdMap<?> map) {
            return List.of("ids", map.toMap());
        } else if (value instanceof Bytes bytes) {
            return List.of("bytes", bytes.array());
        } else if (value instanceof PositionSet positions) {
            return List.of("positions", positions.toVector());
        } else if (value instanceof TableMetadata table) {
            if (!tables.contains(table)) {
                tables.add(table);
            }
            return List.of("table", tables.indexOf(table));
        }
        return value instanceof Instant ? List.of("instant", value.toString()) : null;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // The parts are those of partsOf.
    private Object fromParts(String tag, List<@Nullable Object> parts) {
        return switch (tag) {
            case "list" -> parts;
            case "set" -> new LinkedHashSet<>(parts);
            case "map" -> {
                Map<Object, Object> map = new LinkedHashMap<>();
                for (int i = 0; i < parts.size(); i += 2) {
                    map.put(parts.get(i), parts.get(i + 1));
                }
                yield map;
            }
            case "ids" -> SortedIdMap.of((Map<Integer, Object>) parts.get(0));
            case "bytes" -> Bytes.wrap((byte[]) parts.get(0));
            case "positions" -> PositionSet.fromVector((byte[]) parts.get(0), "A task");
            case "table" -> tables.get((Integer) parts.get(0));
            case "instant" -> Instant.parse((String) parts.get(0));
            default -> throw new IllegalArgumentException("No value has the tag " + tag + ".");
        };
    }

    private static List<?> tagged(String tag, Stream<?> parts) {
        return Stream.concat(Stream.of(tag), parts).toList();
    }

    private static boolean holdsObject(Annotated field) {
        return field instanceof AnnotatedMember && !field.getRawType().isPrimitive();
    }

    private static Class<?> own(Class<?> type) {
        if (type.isEnum()
                || (type.getName().startsWith("dev.serac.")
                        && (type.isRecord() || Portable.class.isAssignableFrom(type)))) {
            return type;
        }
        throw new IllegalArgumentException(type + " cannot be part of a task or its result.");
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, Message.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("A task has a " + name + ", which this build of Serac lacks.", e);
        }
    }
}

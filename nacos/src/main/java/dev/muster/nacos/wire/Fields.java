package dev.muster.nacos.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.naming.Metadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The named values of a request, whether they came as JSON or as HTTP parameters. Null and blank count as absent, and
 * numbers and booleans may be spelled as text. A value of the wrong shape throws a {@link Refusal} that names it.
 */
public final class Fields {
    private static final Fields NONE = new Fields(Map.of());

    private final Map<?, ?> values;
    private final String whyMissing;

    public Fields(Map<?, ?> values) {
        this(values, "");
    }

    /** @param whyMissing ends the refusal for a missing value */
    public Fields(Map<?, ?> values, String whyMissing) {
        this.values = values;
        this.whyMissing = whyMissing;
    }

    /** The value exactly as sent, blank or not. */
    public @Nullable String exact(String name) {
        Object value = values.get(name);
        if (value instanceof Map || value instanceof List) throw invalid(name, "text", value);
        return value == null ? null : value.toString();
    }

    public String text(String name, String absent) {
        String value = exact(name);
        return value == null || value.isBlank() ? absent : value.strip();
    }

    public String text(String name) {
        return text(name, "");
    }

    public boolean has(String name) {
        return !text(name).isEmpty();
    }

    public String required(String name) {
        String value = text(name);
        if (value.isEmpty()) throw lacking(name);
        return value;
    }

    public long whole(String name, long min, long max) {
        if (values.get(name) instanceof Integer number && number >= min && number <= max) return number;
        String text = required(name);
        Refusal refusal;
        try {
            long value = Long.parseLong(text);
            if (value >= min && value <= max) return value;
            refusal = invalid(name, "from " + min + " to " + max, text);
        } catch (NumberFormatException e) {
            refusal = invalid(name, "a whole number", text);
        }
        throw refusal;
    }

    public int integer(String name, int min, int max, int absent) {
        return has(name) ? (int) whole(name, min, max) : absent;
    }

    public double number(String name, double absent) {
        if (values.get(name) instanceof Number number) return number.doubleValue();
        try {
            return has(name) ? Double.parseDouble(text(name)) : absent;
        } catch (NumberFormatException e) {
            throw invalid(name, "a number", text(name));
        }
    }

    public boolean bool(String name, boolean absent) {
        if (values.get(name) instanceof Boolean value) return value;
        return switch (text(name).toLowerCase(Locale.ROOT)) {
            case "" -> absent;
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw invalid(name, "true or false", text(name));
        };
    }

    /** A nested object, or one spelled as JSON text; empty if absent. */
    public Fields object(String name) {
        if (values.get(name) instanceof Map<?, ?> nested) return new Fields(nested);
        return has(name) ? Json.parse(text(name).getBytes(UTF_8), name) : NONE;
    }

    /** Whether there is a value of any shape, even an empty one. */
    public boolean holds(String name) {
        return values.get(name) != null;
    }

    /** These fields, with {@code value} for {@code name} if they have none. */
    public Fields withDefault(String name, String value) {
        if (has(name)) return this;
        Map<Object, Object> extended = new HashMap<>(values);
        extended.put(name, value);
        return new Fields(extended, whyMissing);
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    /** A list of objects; empty if absent. */
    public List<Fields> objects(String name) {
        Object value = values.get(name);
        if (value == null) return List.of();
        if (!(value instanceof List<?> items)) throw invalid(name, "a list", value);
        List<Fields> objects = new ArrayList<>(items.size());
        for (Object item : items) {
            if (item instanceof Map<?, ?> nested) objects.add(new Fields(nested));
            else if (item != null) throw invalid(name, "a list of objects", item);
        }
        return objects;
    }

    /** A map of strings, given as an {@link #object} or as {@code key=value,key=value}. Null values are left out. */
    public Map<String, String> strings(String name) {
        if (values.get(name) instanceof String text && !text.stripLeading().startsWith("{")) {
            // Some clients write a missing map as JSON.
            return text.equals("null") ? Map.of() : pairs(name, ",", '=');
        }
        Fields object = object(name);
        Map<String, String> strings = new HashMap<>();
        for (Object key : object.values.keySet()) {
            String value = object.exact(key.toString());
            if (value != null) strings.put(key.toString(), value);
        }
        return strings;
    }

    /** Text of the form key, {@code joiner}, value, with {@code separator} between the pairs. */
    public Map<String, String> pairs(String name, String separator, char joiner) {
        String text = text(name);
        if (text.length() > Metadata.MAX_BYTES) {
            throw Fault.INVALID.because(
                    name + " has " + text.length() + " characters; the limit is " + Metadata.MAX_BYTES);
        }
        Map<String, String> pairs = new HashMap<>();
        for (String pair : text.split(Pattern.quote(separator), -1)) {
            if (pair.isBlank()) continue;
            int at = pair.indexOf(joiner);
            if (at <= 0) throw invalid(name, "pairs such as key" + joiner + "value", pair);
            pairs.put(pair.substring(0, at).strip(), pair.substring(at + 1).strip());
        }
        return pairs;
    }

    /** A list of texts; empty if absent. */
    public List<String> texts(String name) {
        Object value = values.get(name);
        if (value == null) return List.of();
        if (!(value instanceof List<?> items)) throw invalid(name, "a list", value);
        return items.stream().filter(Objects::nonNull).map(Object::toString).toList();
    }

    /** As {@link #missing}, with what is known of why. */
    public Refusal lacking(String name) {
        return Fault.MISSING.because(missing(name).reason() + whyMissing);
    }

    public static Refusal missing(String name) {
        return Fault.MISSING.because("required parameter '" + name + "' is missing or blank");
    }

    public static Refusal invalid(String name, String expected, Object actual) {
        return Fault.INVALID.because(
                Refusal.quote(name) + " must be " + expected + ", but is " + Refusal.quote(actual));
    }
}

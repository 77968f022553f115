package dev.muster.server.settings;

import static java.util.Objects.requireNonNull;

import dev.muster.access.login.Passwords;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that were given. Flags beat the environment, which beats the file. A blank value counts as not given. */
public final class Settings {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^:{}]+)(?::([^{}]*))?}");
    private static final Pattern SIZE = Pattern.compile("(\\d{1,13})\\s*([kmg]?)(?:i?b)?", Pattern.CASE_INSENSITIVE);

    /**
     * A value, and the words that tell the operator where to find it.
     *
     * @param unfilled what is wrong with a placeholder in it. That matters only once it is read: the file in Nacos's
     *     container image names a database whether or not one is used
     */
    private record Given(
            String text, String origin, @Nullable SettingException unfilled) {
        String value() {
            if (unfilled != null) throw unfilled;
            return text;
        }
    }

    private final Map<Setting, Given> given = new EnumMap<>(Setting.class);
    private final SortedSet<String> ignoredKeys = new TreeSet<>();

    private Settings() {}

    /** The file need not exist. Throws {@link SettingException} for an unknown {@code muster.} key. */
    public static Settings load(Path file, Map<String, String> environment, Map<String, String> flags)
            throws IOException {
        Settings settings = new Settings();
        Map<String, String> properties = read(file);
        settings.take(properties, "in " + file, value -> expand(value, environment, properties));
        for (Setting setting : Setting.values()) {
            settings.pick(
                    setting, name -> environment.get(variable(name)), name -> variable(name) + " in the environment");
        }
        settings.take(flags, "on the command line", value -> value);
        return settings;
    }

    /** The lines of another file, which give what is not given yet. */
    void fallBackOn(Map<String, String> values, String place) {
        Map<Setting, Given> stronger = Map.copyOf(given);
        take(values, place, value -> value);
        given.putAll(stronger);
    }

    /** A value that follows from another program's setting, which {@code origin} names. */
    void fallBackOn(Setting setting, String value, String origin) {
        given.putIfAbsent(setting, new Given(value, origin, null));
    }

    /** Every environment variable that gives a setting. */
    public static Set<String> variables() {
        return Stream.of(Setting.values())
                .flatMap(setting -> setting.names().stream())
                .map(Settings::variable)
                .collect(Collectors.toSet());
    }

    /** Keys that are not Muster's, such as those of Nacos features that it does not have. */
    public List<String> ignoredKeys() {
        return List.copyOf(ignoredKeys);
    }

    public boolean has(Setting setting) {
        return given.containsKey(setting);
    }

    /** Whether it is given, and refers to nothing that is not set. */
    boolean isUsable(Setting setting) {
        Given value = given.get(setting);
        return value != null && value.unfilled == null;
    }

    public String text(Setting setting, String absent) {
        Given value = given.get(setting);
        return value == null ? absent : value.value();
    }

    /** Null if it is not given. */
    @Nullable
    String password(Setting setting) {
        if (!has(setting)) return null;
        String password = text(setting, "");
        if (Passwords.isTooLong(password))
            throw new SettingException(
                    origin(setting) + " is longer than " + Passwords.MAX_BYTES + " bytes, and bcrypt reads no further");
        return password;
    }

    /** Split by commas or spaces; none if it is not given. */
    List<String> items(Setting setting) {
        return Stream.of(text(setting, "").split("[,\\s]", -1))
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** One of {@code words}, in any letter case; the first if none is given. */
    public String word(Setting setting, String... words) {
        String value = text(setting, words[0]).toLowerCase(Locale.ROOT);
        if (!List.of(words).contains(value)) throw wrong(setting, "must be " + String.join(" or ", words));
        return value;
    }

    public boolean flag(Setting setting, boolean absent) {
        return has(setting) ? word(setting, "false", "true").equals("true") : absent;
    }

    public int integer(Setting setting, int min, int max, int absent) {
        String text = text(setting, Integer.toString(absent));
        long value = text.matches("\\d{1,10}") ? Long.parseLong(text) : -1;
        if (value < min || value > max) throw wrong(setting, "must be a whole number from " + min + " to " + max);
        return (int) value;
    }

    /** A number of bytes, or of KiB, MiB or GiB if it ends in k, m or g. */
    public long bytes(Setting setting, long absent) {
        if (!has(setting)) return absent;
        Matcher size = SIZE.matcher(text(setting, ""));
        if (size.matches()) {
            int shift = size.group(2).isEmpty()
                    ? 0
                    : 10 * ("kmg".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1);
            long number = Long.parseLong(size.group(1));
            if (number > 0 && number < Long.MAX_VALUE >> shift) return number << shift;
        }
        throw wrong(setting, "must be a size above zero, such as 65536, 512k, 64m or 2g");
    }

    /** Where a setting that was given came from, such as "MODE in the environment". */
    public String origin(Setting setting) {
        return requireNonNull(given.get(setting)).origin;
    }

    /** Blames a setting that was given. Not for secrets: the message shows the value. */
    public SettingException wrong(Setting setting, String problem) {
        Given value = requireNonNull(given.get(setting));
        return new SettingException(
                value.origin + " is '" + value.value().replaceAll("\\p{Cc}", " ") + "', but " + problem);
    }

    private void take(Map<String, String> values, String place, UnaryOperator<String> expand) {
        Map<String, String> spellings = new HashMap<>();
        values.keySet().forEach(key -> spellings.put(relaxed(key), key));
        for (Setting setting : Setting.values()) {
            pick(
                    setting,
                    name -> spellings.containsKey(relaxed(name))
                            ? expand.apply(requireNonNull(values.get(spellings.get(relaxed(name)))))
                            : null,
                    name -> spellings.get(relaxed(name)) + " " + place);
            setting.names().forEach(name -> spellings.remove(relaxed(name)));
        }
        for (String unknown : spellings.values()) {
            if (relaxed(unknown).startsWith("muster.")) {
                String known = Stream.of(Setting.values())
                        .map(Setting::key)
                        .filter(key -> key.startsWith("muster."))
                        .collect(Collectors.joining(", "));
                throw new SettingException("unknown setting " + unknown + " " + place + "; Muster's own are " + known);
            }
            ignoredKeys.add(unknown);
        }
    }

    private void pick(Setting setting, Function<String, @Nullable String> valueOf, UnaryOperator<String> originOf) {
        for (String name : setting.names()) {
            try {
                String value = valueOf.apply(name);
                if (value == null || value.isBlank()) continue;
                given.put(setting, new Given(value.strip(), originOf.apply(name), null));
            } catch (SettingException unfilled) {
                given.put(setting, new Given("", originOf.apply(name), unfilled));
            }
            return;
        }
    }

    /** As in Spring, which reads Nacos's settings: letter case, dashes and underscores make no difference, and a[0] is a.0. */
    private static String relaxed(String key) {
        return key.strip()
                .toLowerCase(Locale.ROOT)
                .replace("-", "")
                .replace("_", "")
                .replace("[", ".")
                .replace("]", "");
    }

    private static String variable(String name) {
        return name.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
    }

    /** Fills in {@code ${NAME}} and {@code ${NAME:default}}, which the file in Nacos's container image is made of. */
    private static String expand(String value, Map<String, String> environment, Map<String, String> properties) {
        return PLACEHOLDER.matcher(value).replaceAll(placeholder -> {
            String name = placeholder.group(1);
            String filled = environment.getOrDefault(name, properties.getOrDefault(name, placeholder.group(2)));
            if (filled == null)
                throw new SettingException("application.properties refers to ${" + name + "}, which is not set");
            return Matcher.quoteReplacement(filled);
        });
    }

    private static Map<String, String> read(Path file) throws IOException {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(TextFile.read(file).orElse("")));
        } catch (IllegalArgumentException e) {
            throw new SettingException(
                    file + " has a \\u that four hex digits do not follow; write a backslash as \\\\");
        }
        return properties.stringPropertyNames().stream().collect(Collectors.toMap(key -> key, properties::getProperty));
    }
}

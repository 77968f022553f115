package dev.muster.nacos.http.archive;

import java.io.IOException;
import java.io.StringReader;
import java.io.Writer;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.ScalarEvent;

/**
 * The file {@code .metadata.yml}: under {@code metadata}, a list with one flat map for each config. It is read as a
 * stream of events, so every value stays the text that it was written as, and no alias or tag is followed.
 */
final class YamlMetadata {
    private static final Set<String> NULLS = Set.of("", "~", "null");
    private static final Set<String> KEYS = Set.of(
            "group", "dataId", "type", "desc", "appName", "configTags", "use", "effect", "schema", "encryptedDataKey");
    /** Holds any attribute, however escaped. The parser's time for one word grows with the square of its length. */
    private static final int MAX_LINE_CHARS = 200_000;

    private final Iterator<Event> events;

    private YamlMetadata(String text) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        events = new Yaml(options).parse(new StringReader(text)).iterator();
    }

    /** The attributes of each config, by its path in the zip. */
    static Map<String, Map<String, String>> read(String text, int maxConfigs) {
        if (text.lines().anyMatch(line -> line.length() > MAX_LINE_CHARS))
            throw wrong("has a line of more than " + MAX_LINE_CHARS + " characters");
        try {
            return new YamlMetadata(text).configs(maxConfigs);
        } catch (YAMLException e) {
            throw wrong("is not valid YAML: " + e.getMessage());
        }
    }

    static void write(List<Item> items, Writer out) throws IOException {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        // The one style that keeps every kind of line break and space.
        options.setDefaultScalarStyle(DumperOptions.ScalarStyle.DOUBLE_QUOTED);
        options.setSplitLines(false);
        Yaml yaml = new Yaml(options);
        out.write(items.isEmpty() ? "metadata: []\n" : "metadata:\n");
        for (Item item : items) {
            Map<String, String> entry = new TreeMap<>(item.attributes());
            entry.put("group", item.group());
            entry.put("dataId", item.dataId());
            out.write(yaml.dump(List.of(entry)));
        }
    }

    private Map<String, Map<String, String>> configs(int maxConfigs) {
        for (Event.ID opening : List.of(
                Event.ID.StreamStart,
                Event.ID.DocumentStart,
                Event.ID.MappingStart,
                Event.ID.Scalar,
                Event.ID.SequenceStart)) expect(events.next(), opening);
        Map<String, Map<String, String>> configs = new LinkedHashMap<>();
        for (Event start = events.next(); !start.is(Event.ID.SequenceEnd); start = events.next()) {
            expect(start, Event.ID.MappingStart);
            Map<String, String> attributes = attributes();
            String group = attributes.remove("group");
            String dataId = attributes.remove("dataId");
            if (group == null || dataId == null) throw wrong("has an entry with no group or no dataId" + place(start));
            configs.put(group.strip() + "/" + dataId.strip(), Map.copyOf(attributes));
            if (configs.size() > maxConfigs) throw wrong("lists more than " + maxConfigs + " configs");
        }
        return configs;
    }

    private Map<String, String> attributes() {
        Map<String, String> attributes = new HashMap<>();
        for (Event key = events.next(); !key.is(Event.ID.MappingEnd); key = events.next()) {
            String name = scalar(key).getValue();
            ScalarEvent value = scalar(events.next());
            boolean isNull = value.isPlain() && NULLS.contains(value.getValue());
            if (KEYS.contains(name) && !isNull) attributes.put(name, value.getValue());
        }
        return attributes;
    }

    private static ScalarEvent scalar(Event event) {
        expect(event, Event.ID.Scalar);
        return (ScalarEvent) event;
    }

    private static void expect(Event event, Event.ID kind) {
        if (!event.is(kind))
            throw wrong("must be 'metadata:' and a list of entries whose values are text, but is not" + place(event));
    }

    private static String place(Event event) {
        return " at line " + (event.getStartMark().getLine() + 1);
    }

    private static BadArchive wrong(String problem) {
        return BadArchive.Kind.METADATA.because(Format.CURRENT.metadataFile + " " + problem);
    }
}

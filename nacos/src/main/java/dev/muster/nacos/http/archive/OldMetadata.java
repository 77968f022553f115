package dev.muster.nacos.http.archive;

import dev.muster.nacos.wire.Refusal;
import java.io.IOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The file {@code .meta.yml}: lines of {@code group.dataId.app=name}, with a {@code ~} for the data id's last dot. */
final class OldMetadata {
    private static final String APP_NAME = "appName";

    private final Map<String, String> applications = new HashMap<>();

    OldMetadata(String text) {
        text.lines().filter(line -> !line.isBlank()).forEach(line -> {
            int joint = line.indexOf('=');
            if (joint < 0) {
                throw BadArchive.Kind.METADATA.because(
                        Format.OLD.metadataFile + " has a line with no '=': " + Refusal.quote(line));
            }
            applications.put(
                    line.substring(0, joint).strip(), line.substring(joint + 1).strip());
        });
    }

    Map<String, String> attributes(String group, String dataId) {
        String application = applications.get(key(group, dataId));
        return application == null ? Map.of() : Map.of(APP_NAME, application);
    }

    static boolean mentions(Item item) {
        return item.attributes().containsKey(APP_NAME);
    }

    static void write(List<Item> items, Writer out) throws IOException {
        for (Item item : items) {
            String application = item.attributes().get(APP_NAME);
            // The format has no escapes, and a line break would let one config speak for another.
            if (application != null)
                out.write(key(item.group(), item.dataId()) + "=" + application.replaceAll("[\r\n]", " ") + "\r\n");
        }
    }

    private static String key(String group, String dataId) {
        int dot = dataId.lastIndexOf('.');
        return group + "." + (dot < 0 ? dataId : dataId.substring(0, dot) + "~" + dataId.substring(dot + 1)) + ".app";
    }
}

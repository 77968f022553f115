package dev.muster.nacos.http.archive;

import static java.nio.charset.StandardCharsets.UTF_16;

import com.google.protobuf.ByteString;
import dev.muster.nacos.http.archive.Unzipper.File;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The configs in an export of either {@link Format}, also after it was unpacked, edited and packed again on a desktop. */
record Archive(List<Item> items, List<Ignored> ignored) {
    private static final Pattern LITTER = Pattern.compile(
            "(^|/)(__MACOSX/|\\._[^/]*$|(\\.DS_Store|Thumbs\\.db|desktop\\.ini)$)", Pattern.CASE_INSENSITIVE);
    private static final int MAX_TOP_FOLDERS = 8;

    /** An entry that is not a config. */
    record Ignored(String name, String reason) {}

    /** Blocks. Throws {@link BadArchive}, or a {@link Refusal} if it is too large. */
    static Archive read(ByteString zip, Unzipper unzipper) {
        List<File> files = unzipper.files(zip);
        File metadata = metadata(files);
        String root = metadata != null ? folderOf(metadata.name()) : guessRoot(files);
        boolean current = metadata != null && metadata.name().endsWith(Format.CURRENT.metadataFile);
        String text = metadata == null ? "" : text(metadata);
        Map<String, Map<String, String>> listed = current ? YamlMetadata.read(text, unzipper.maxEntries()) : Map.of();
        OldMetadata old = new OldMetadata(current ? "" : text);

        Archive archive = new Archive(new ArrayList<>(), new ArrayList<>());
        Set<String> taken = new HashSet<>();
        for (File file : files) {
            if (file.equals(metadata)) continue;
            String path = file.name().startsWith(root) ? file.name().substring(root.length()) : "";
            String[] names = path.split("/", 3);
            if (isLitter(file) && !listed.containsKey(path)) archive.ignore(file.name(), "a desktop's own file");
            else if (names.length != 2) archive.ignore(file.name(), "not at " + root + "GROUP/DATA_ID");
            else if (current && !listed.containsKey(path))
                archive.ignore(file.name(), "not listed in " + Format.CURRENT.metadataFile);
            else if (!taken.add(path)) archive.ignore(file.name(), "a second entry of this name");
            else {
                Map<String, String> attributes = listed.getOrDefault(path, old.attributes(names[0], names[1]));
                archive.items.add(new Item(names[0], names[1], file.content(), attributes));
            }
        }
        for (String path : listed.keySet()) {
            if (!taken.contains(path))
                archive.ignore(root + path, "listed in " + Format.CURRENT.metadataFile + ", but not in the zip");
        }
        return archive;
    }

    private void ignore(String name, String reason) {
        ignored.add(new Ignored(name, reason));
    }

    /** The one nearest to the top; deeper ones are configs that happen to have such a name. */
    private static @Nullable File metadata(List<File> files) {
        List<File> found = files.stream()
                .filter(file -> !isLitter(file) && isMetadata(file))
                .sorted(Comparator.comparingInt(Archive::depth)
                        .thenComparing(file -> !file.name().endsWith(Format.CURRENT.metadataFile)))
                .toList();
        if (found.isEmpty()) return null;
        File first = found.get(0);
        for (File other : found) {
            if (depth(other) == depth(first) && !folderOf(other.name()).equals(folderOf(first.name()))) {
                throw BadArchive.Kind.METADATA.because("the zip holds several exports, such as "
                        + Refusal.quote(folderOf(first.name())) + " and " + Refusal.quote(folderOf(other.name()))
                        + "; import them one at a time");
            }
        }
        return first;
    }

    private static boolean isMetadata(File file) {
        String name = file.name().substring(folderOf(file.name()).length());
        return name.equals(Format.CURRENT.metadataFile) || name.equals(Format.OLD.metadataFile);
    }

    /** A folder that holds everything is a wrapping, not a group, if at least half of its files lie in folders. */
    private static String guessRoot(List<File> files) {
        String root = "";
        for (int level = 0; level < MAX_TOP_FOLDERS; level++) {
            Set<String> tops = new HashSet<>();
            int deeperLessShallow = 0;
            for (File file : files) {
                if (isLitter(file) || !file.name().startsWith(root)) continue;
                String[] names = file.name().substring(root.length()).split("/", 3);
                if (names.length == 1) continue;
                tops.add(names[0]);
                deeperLessShallow += names.length == 3 ? 1 : -1;
            }
            if (tops.size() != 1 || deeperLessShallow < 0 || tops.contains(NameRule.DEFAULT_GROUP)) break;
            root += tops.iterator().next() + "/";
        }
        return root;
    }

    /** Windows editors save with a byte order mark, and some as UTF-16. */
    private static String text(File file) {
        ByteString bytes = file.content();
        if (bytes.size() >= 2 && (bytes.byteAt(0) & 0xFE) == 0xFE && bytes.byteAt(0) == (bytes.byteAt(1) ^ 1))
            return bytes.toString(UTF_16);
        if (!bytes.isValidUtf8())
            throw BadArchive.Kind.METADATA.because(Refusal.quote(file.name()) + " is not UTF-8 text");
        String text = bytes.toStringUtf8();
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    private static boolean isLitter(File file) {
        return LITTER.matcher(file.name()).find();
    }

    private static int depth(File file) {
        return (int) file.name().chars().filter(c -> c == '/').count();
    }

    private static String folderOf(String name) {
        return name.substring(0, name.lastIndexOf('/') + 1);
    }
}

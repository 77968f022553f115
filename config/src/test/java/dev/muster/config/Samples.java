package dev.muster.config;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;

/** Values and short cuts for tests of stores. */
public final class Samples {
    public static final ConfigKey KEY = new ConfigKey("public", "G", "app.yaml");
    public static final ConfigKey OTHER = new ConfigKey("public", "G", "other");
    public static final Author AUTHOR = new Author("ops", "127.0.0.1");
    public static final Attributes PLAIN = new Attributes("text", "", "", "", "", "", "", "");
    public static final Gray BETA = Gray.beta(List.of("127.0.0.21", "127.0.0.3"));

    private Samples() {}

    public static Publication publication(ConfigKey key, String content, Attributes attributes, String expectedMd5) {
        return new Publication(key, ByteString.copyFromUtf8(content), attributes, AUTHOR, expectedMd5);
    }

    public static Publication publication(ConfigKey key, String content) {
        return publication(key, content, PLAIN, "");
    }

    public static String md5(String content) {
        return Config.md5Of(ByteString.copyFromUtf8(content));
    }

    public static String text(Config config) {
        return config == null ? null : config.content().toStringUtf8();
    }

    public static List<Change> history(ConfigStore store, ConfigKey key) {
        return store.history(key, 0, 1000).join().changes();
    }

    /** Newest first, each as kind, variant if any, and content. */
    public static List<String> story(ConfigStore store, ConfigKey key) {
        return history(store, key).stream()
                .map(change -> (change.kind() + " " + change.config().grayName()).strip() + " " + text(change.config()))
                .toList();
    }

    public static List<Item> dump(ConfigStore store) {
        List<Item> items = new ArrayList<>();
        store.dump(items::add);
        return items;
    }
}

package dev.muster.config;

import com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * A request to write a config, or one gray variant of it.
 *
 * @param content valid UTF-8
 * @param expectedMd5 unless empty, an existing version is replaced only if it has this md5; a missing one is created
 * @param gray absent for the formal version
 * @param exact whether the attributes are stored as they are, and not {@link Attributes#over} the old ones
 */
public record Publication(
        ConfigKey key,
        ByteString content,
        String md5,
        Attributes attributes,
        Author author,
        String expectedMd5,
        @Nullable Gray gray,
        boolean exact) {

    public Publication(
            ConfigKey key,
            ByteString content,
            String md5,
            Attributes attributes,
            Author author,
            String expectedMd5,
            @Nullable Gray gray) {
        this(key, content, md5, attributes, author, expectedMd5, gray, false);
    }

    public Publication(ConfigKey key, ByteString content, Attributes attributes, Author author, String expectedMd5) {
        this(key, content, Config.md5Of(content), attributes, author, expectedMd5, null);
    }

    /** This content as a variant, which has no attributes but those that Nacos's table has room for. */
    public Publication as(Gray variant) {
        Attributes few = Attributes.ofVariant(attributes.appName(), attributes.encryptedDataKey());
        return new Publication(key, content, md5, few, author, expectedMd5, variant);
    }

    public Publication withExactly(Attributes all) {
        return new Publication(key, content, md5, all, author, expectedMd5, gray, true);
    }

    public String grayName() {
        return gray == null ? Gray.FORMAL : gray.name();
    }

    /** Whether this may replace {@code old}, the stored version of the same {@link #grayName}. */
    public boolean expects(@Nullable Config old) {
        return old == null || expectedMd5.isEmpty() || expectedMd5.equals(old.md5());
    }

    /** The version that is stored in the place of {@code old}. It gets {@code newId} only if there was none. */
    public Config over(@Nullable Config old, long newId, long timeMs) {
        if (old == null) return new Config(newId, content, md5, attributes, author, timeMs, timeMs, gray);
        Attributes stored = exact ? attributes : attributes.over(old.attributes());
        return new Config(old.id(), content, md5, stored, author, old.createdMs(), timeMs, gray);
    }
}

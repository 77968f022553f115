package dev.muster.config;

import com.google.protobuf.ByteString;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One version of a config, or of one of its gray variants.
 *
 * @param id the same in every version, until the config is deleted; a variant has one of its own
 * @param content valid UTF-8
 * @param md5 of the content, in lower-case hex
 * @param gray absent in a formal version
 */
public record Config(
        long id,
        ByteString content,
        String md5,
        Attributes attributes,
        Author author,
        long createdMs,
        long modifiedMs,
        @Nullable Gray gray) {
    private static final int OVERHEAD_BYTES = 400;

    public static String md5Of(ByteString content) {
        try {
            MessageDigest digest = MessageDigest.getInstance("MD5");
            digest.update(content.toByteArray());
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this JVM has no MD5, which Nacos clients compare", e);
        }
    }

    /** As clients give it: empty for nothing. */
    public static String md5OrEmpty(@Nullable Config config) {
        return config == null ? "" : config.md5;
    }

    /** About what a version takes in memory. Replicas of the embedded store refuse writes by it: do not change it. */
    public static long bytes(@Nullable Config version) {
        if (version == null) return 0;
        int rule = version.gray == null ? 0 : version.gray.expression().length();
        return (long) version.content.size() + version.attributes.length() + rule + OVERHEAD_BYTES;
    }

    public String grayName() {
        return gray == null ? Gray.FORMAL : gray.name();
    }

    public Config withId(long newId) {
        return new Config(newId, content, md5, attributes, author, createdMs, modifiedMs, gray);
    }

    /** Whether the two say the same. Ids, authors and times do not count, since stores keep those differently. */
    public boolean sameAs(@Nullable Config other) {
        return other != null
                && md5.equals(other.md5)
                && attributes.equals(other.attributes)
                && Objects.equals(gray, other.gray);
    }
}

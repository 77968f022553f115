package dev.muster.config;

import com.google.protobuf.ByteString;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * A request to write a config.
 *
 * @param content valid UTF-8
 * @param expectedMd5 unless empty, an existing config is replaced only if it has this md5; a missing one is created
 */
public record Publication(ConfigKey key, ByteString content, Attributes attributes, Author author, String expectedMd5) {
    public String md5() {
        try {
            MessageDigest digest = MessageDigest.getInstance("MD5");
            digest.update(content.toByteArray());
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this JVM has no MD5, which Nacos clients compare", e);
        }
    }
}

package dev.muster.config;

import com.google.protobuf.ByteString;

/**
 * One version of a config.
 *
 * @param id the same in every version, until the config is deleted
 * @param content valid UTF-8
 * @param md5 of the content, in lower-case hex
 */
public record Config(
        long id,
        ByteString content,
        String md5,
        Attributes attributes,
        Author author,
        long createdMs,
        long modifiedMs) {}

package dev.muster.config.embedded;

import dev.muster.config.Attributes;
import dev.muster.config.Author;
import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.format.Stored;

/** Converts between the config model and its stored messages. Values that most configs share are interned. */
final class StoredFormat {
    private StoredFormat() {}

    static Stored.Key encode(ConfigKey key) {
        return Stored.Key.newBuilder()
                .setNamespace(key.namespace())
                .setGroup(key.group())
                .setDataId(key.dataId())
                .build();
    }

    static ConfigKey decode(Stored.Key key) {
        return new ConfigKey(key.getNamespace(), key.getGroup(), key.getDataId());
    }

    static Stored.Author encode(Author author) {
        return Stored.Author.newBuilder()
                .setUser(author.user())
                .setIp(author.ip())
                .build();
    }

    static Author decode(Stored.Author author) {
        return new Author(author.getUser(), author.getIp().intern());
    }

    static Stored.Attributes encode(Attributes attributes) {
        return Stored.Attributes.newBuilder()
                .setType(attributes.type())
                .setAppName(attributes.appName())
                .setDescription(attributes.description())
                .setTags(attributes.tags())
                .setUse(attributes.use())
                .setEffect(attributes.effect())
                .setSchema(attributes.schema())
                .setEncryptedDataKey(attributes.encryptedDataKey())
                .build();
    }

    static Attributes decode(Stored.Attributes attributes) {
        return new Attributes(
                attributes.getType().intern(),
                attributes.getAppName(),
                attributes.getDescription(),
                attributes.getTags(),
                attributes.getUse(),
                attributes.getEffect(),
                attributes.getSchema(),
                attributes.getEncryptedDataKey());
    }

    static Stored.Limits encode(StoreLimits limits) {
        return Stored.Limits.newBuilder()
                .setQuotaBytes(limits.quotaBytes())
                .setKeptChanges(limits.keptChanges())
                .setHistoryMs(limits.historyMs())
                .setSpareHistoryBytes(limits.spareHistoryBytes())
                .build();
    }

    static StoreLimits decode(Stored.Limits limits) {
        return new StoreLimits(
                limits.getQuotaBytes(), limits.getKeptChanges(), limits.getHistoryMs(), limits.getSpareHistoryBytes());
    }

    static Stored.Version encode(Config config) {
        return Stored.Version.newBuilder()
                .setId(config.id())
                .setContent(config.content())
                .setMd5(config.md5())
                .setAttributes(encode(config.attributes()))
                .setAuthor(encode(config.author()))
                .setCreatedMs(config.createdMs())
                .setModifiedMs(config.modifiedMs())
                .build();
    }

    static Config decode(Stored.Version version) {
        return new Config(
                version.getId(),
                version.getContent(),
                version.getMd5(),
                decode(version.getAttributes()),
                decode(version.getAuthor()),
                version.getCreatedMs(),
                version.getModifiedMs());
    }

    static Stored.Change encode(Change change, boolean spare) {
        return Stored.Change.newBuilder()
                .setId(change.id())
                .setKind(change.kind().name())
                .setAuthor(encode(change.author()))
                .setTimeMs(change.timeMs())
                .setSpare(spare)
                .build();
    }

    static Change decode(Stored.Change change, Config version) {
        return new Change(
                change.getId(),
                Change.Kind.valueOf(change.getKind()),
                version,
                decode(change.getAuthor()),
                change.getTimeMs());
    }
}

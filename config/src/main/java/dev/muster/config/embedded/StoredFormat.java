package dev.muster.config.embedded;

import dev.muster.config.Attributes;
import dev.muster.config.Author;
import dev.muster.config.Capacity;
import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.Gray;
import dev.muster.config.Namespace;
import dev.muster.config.Publication;
import dev.muster.config.format.Stored;

/** Converts between the config model and its stored messages. Values that most configs share are interned. */
public final class StoredFormat {
    private StoredFormat() {}

    public static Stored.Key encode(ConfigKey key) {
        return Stored.Key.newBuilder()
                .setNamespace(key.namespace())
                .setGroup(key.group())
                .setDataId(key.dataId())
                .build();
    }

    public static ConfigKey decode(Stored.Key key) {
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

    public static Stored.Version encode(Config config) {
        Stored.Version.Builder version = Stored.Version.newBuilder();
        Gray gray = config.gray();
        if (gray != null) version.setGray(encode(gray));
        return version.setId(config.id())
                .setContent(config.content())
                .setMd5(config.md5())
                .setAttributes(encode(config.attributes()))
                .setAuthor(encode(config.author()))
                .setCreatedMs(config.createdMs())
                .setModifiedMs(config.modifiedMs())
                .build();
    }

    public static Config decode(Stored.Version version) {
        return new Config(
                version.getId(),
                version.getContent(),
                version.getMd5(),
                decode(version.getAttributes()),
                decode(version.getAuthor()),
                version.getCreatedMs(),
                version.getModifiedMs(),
                version.hasGray() ? decode(version.getGray()) : null);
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

    /** A change together with its version. */
    static Stored.Item encode(Change change) {
        return Stored.Item.newBuilder()
                .setChange(encode(change, false))
                .setVersion(encode(change.config()))
                .build();
    }

    static Change decode(Stored.Item change) {
        return decode(change.getChange(), decode(change.getVersion()));
    }

    /** The command lacks its limits. */
    static Stored.Command.Builder encode(Publication publication) {
        Stored.Publish.Builder publish = Stored.Publish.newBuilder()
                .setContent(publication.content())
                .setMd5(publication.md5())
                .setAttributes(encode(publication.attributes()))
                .setExpectedMd5(publication.expectedMd5());
        Stored.Command.Builder command =
                command(publication.key(), publication.author()).setExact(publication.exact());
        Gray gray = publication.gray();
        return gray == null ? command.setPublish(publish) : command.setPublishGray(publish.setGray(encode(gray)));
    }

    static Publication decodePublication(Stored.Command command) {
        Stored.Publish publish = command.hasPublishGray() ? command.getPublishGray() : command.getPublish();
        return new Publication(
                decode(command.getKey()),
                publish.getContent(),
                publish.getMd5(),
                decode(publish.getAttributes()),
                decode(command.getAuthor()),
                publish.getExpectedMd5(),
                command.hasPublishGray() ? decode(publish.getGray()) : null,
                command.getExact());
    }

    static Stored.Command.Builder command(ConfigKey key, Author author) {
        return Stored.Command.newBuilder().setKey(encode(key)).setAuthor(encode(author));
    }

    public static Stored.Namespace encode(Namespace namespace) {
        return Stored.Namespace.newBuilder()
                .setId(namespace.id())
                .setName(namespace.name())
                .setDescription(namespace.description())
                .build();
    }

    public static Namespace decode(Stored.Namespace namespace) {
        return new Namespace(namespace.getId(), namespace.getName(), namespace.getDescription());
    }

    public static Stored.Capacity encode(Capacity capacity) {
        return Stored.Capacity.newBuilder()
                .setKind(capacity.scope().kind().name())
                .setName(capacity.scope().name())
                .setQuota(capacity.quota())
                .setMaxSize(capacity.maxSize())
                .setMaxAggrCount(capacity.maxAggrCount())
                .setMaxAggrSize(capacity.maxAggrSize())
                .build();
    }

    public static Capacity decode(Stored.Capacity capacity) {
        return new Capacity(
                new Capacity.Scope(Capacity.Kind.valueOf(capacity.getKind()), capacity.getName()),
                capacity.getQuota(),
                capacity.getMaxSize(),
                capacity.getMaxAggrCount(),
                capacity.getMaxAggrSize());
    }

    private static Stored.Gray encode(Gray gray) {
        return Stored.Gray.newBuilder()
                .setName(gray.name())
                .setType(gray.type())
                .setVersion(gray.version())
                .setExpression(gray.expression())
                .setPriority(gray.priority())
                .build();
    }

    private static Gray decode(Stored.Gray gray) {
        return new Gray(gray.getName(), gray.getType(), gray.getVersion(), gray.getExpression(), gray.getPriority());
    }
}

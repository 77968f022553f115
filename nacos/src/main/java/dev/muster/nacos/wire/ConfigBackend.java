package dev.muster.nacos.wire;

import dev.muster.config.Attributes;
import dev.muster.config.Author;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigListeners;
import dev.muster.config.ConfigStore;
import dev.muster.config.Gray;
import dev.muster.config.Publication;
import dev.muster.config.UnsureException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What config requests act on, and the steps that several protocols share. */
public record ConfigBackend(ConfigStore store, ConfigListeners listeners, ConfigJson json) {
    public static ConfigBackend of(ConfigStore store, ConfigListeners listeners) {
        return new ConfigBackend(store, listeners, new ConfigJson());
    }

    /**
     * Publishes the formal version, or the variant that the request asks for. As in Nacos, an application or tags that are
     * left out stay as they are, and ones that are sent empty are cleared.
     */
    public CompletableFuture<?> publish(Publication given, Fields request, String betaIps) {
        Publication aimed = GrayRequests.aimed(given, request, betaIps);
        Config old = store.index().versions(aimed.key()).named(aimed.grayName());
        if (old == null) return publish(aimed);
        Attributes sent = aimed.attributes();
        Attributes merged = sent.over(old.attributes());
        Attributes wanted = merged.withLabels(
                (request.holds("appName") ? sent : merged).appName(),
                (request.holds("configTags") || request.holds("config_tags") ? sent : merged).tags());
        return publish(wanted.equals(merged) ? aimed : aimed.withExactly(wanted));
    }

    /** Like {@link ConfigStore#publish}, but a mismatched md5 fails the future with a {@link Refusal}. */
    public CompletableFuture<?> publish(Publication publication) {
        return store.publish(publication).thenAccept(written -> {
            if (!written) throw Fault.CONFLICT.because("the config no longer has the md5 given in casMd5");
        });
    }

    /**
     * What a client is served, or null if there is nothing.
     *
     * @param ownTag the tag that the client carries on every request; it gets the formal version if no variant has it
     * @param askedTag the tag that this request asks for, which only a variant satisfies
     */
    public @Nullable Config read(ConfigKey key, String ip, String ownTag, String askedTag) {
        if (askedTag.isEmpty()) return store.get(key, ip, ownTag);
        boolean behind = store.isBehind();
        Config config = store.get(key, ip, askedTag);
        if (config != null && config.gray() != null) return config;
        if (behind) throw new UnsureException();
        return null;
    }

    /** A variant has the type of the formal version. */
    public String type(ConfigKey key, Config version) {
        Config typed =
                version.gray() == null ? version : store.index().configs().get(key);
        return typed == null ? ConfigRequests.DEFAULT_TYPE : typed.attributes().type();
    }

    /**
     * Publishes the content of a version again, as the variant {@code gray} or as the formal version. A version with no type
     * (a variant, or history that an old Nacos wrote) takes the formal version's present attributes.
     */
    public Publication revival(ConfigKey key, Config version, @Nullable Gray gray, Author author, String casMd5) {
        Attributes attributes = version.attributes();
        if (gray == null && attributes.type().isEmpty()) {
            Config formal = store.index().configs().get(key);
            Attributes present = formal != null
                    ? formal.attributes()
                    : new Attributes(ConfigRequests.DEFAULT_TYPE, attributes.appName(), "", "", "", "", "", "");
            attributes = present.withEncryptedDataKey(attributes.encryptedDataKey());
        }
        return new Publication(
                key,
                version.content(),
                version.md5(),
                attributes,
                author,
                ConfigRequests.expectedMd5(casMd5),
                gray,
                true);
    }

    /** Removes the variant that the request names, or if it names none the whole config. */
    public CompletableFuture<?> remove(ConfigKey key, Fields request, Author author) {
        String grayName = GrayRequests.removed(request, store.index().versions(key));
        return grayName.equals(Gray.FORMAL) ? store.remove(key, author) : store.removeGray(key, grayName, author);
    }
}

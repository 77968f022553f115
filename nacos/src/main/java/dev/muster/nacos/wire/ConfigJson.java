package dev.muster.nacos.wire;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.ByteString;
import dev.muster.config.Config;
import dev.muster.config.Gray;

/** Configs as JSON. All the listeners of a config read it at once, so large content is escaped once for all. Any thread. */
public final class ConfigJson {
    private static final int SHARED_FROM_BYTES = 4096;
    private static final long CACHE_BYTES = 64 * 1024 * 1024;

    private final Cache<Config, ByteString> escaped = Caffeine.newBuilder()
            .executor(Runnable::run)
            .weakKeys()
            .maximumWeight(CACHE_BYTES)
            .weigher((Config config, ByteString json) -> json.size())
            .build();

    /** The content as a JSON string. */
    public ByteString content(Config config) {
        return config.content().size() < SHARED_FROM_BYTES ? escape(config) : escaped.get(config, ConfigJson::escape);
    }

    /** The reply to a read, over gRPC and on the v3 client route. */
    public ByteString queryResponse(Config config, String type) {
        return withContent(config, out -> {
            Results.succeeded(out);
            out.writeStringField("md5", config.md5());
            out.writeStringField("contentType", type);
            out.writeNumberField("lastModified", config.modifiedMs());
            Gray gray = config.gray();
            out.writeBooleanField("beta", gray != null && gray.type().equals(Gray.BETA));
            if (gray != null && gray.type().equals(Gray.TAG)) out.writeStringField("tag", gray.expression());
        });
    }

    /** An object with {@code members}, the content, and the key that the content may be encrypted with. */
    public ByteString withContent(Config config, Json.Writer members) {
        Json.Writer all = out -> {
            members.write(out);
            out.writeStringField("encryptedDataKey", config.attributes().encryptedDataKey());
        };
        return Json.object(all, "content", content(config));
    }

    private static ByteString escape(Config config) {
        return Json.value(out -> out.writeUTF8String(
                config.content().toByteArray(), 0, config.content().size()));
    }
}

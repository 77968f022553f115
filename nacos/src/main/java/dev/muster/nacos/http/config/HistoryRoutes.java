package dev.muster.nacos.http.config;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.ByteString;
import dev.muster.config.Attributes;
import dev.muster.config.Author;
import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.config.Gray;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Page;
import dev.muster.nacos.wire.Refusal;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reading a config's history, and going back in it. An update or deletion shows the content from before it. */
final class HistoryRoutes {
    private static final int MAX_PAGE_SIZE = 500;
    private static final String V1 = "/v1/cs/history";
    private static final String V2 = "/v2/cs/history";
    private static final String V3 = "/v3/admin/cs/history";

    private final ConfigBackend backend;
    private final ConfigStore store;

    HistoryRoutes(ConfigBackend backend) {
        this.backend = backend;
        this.store = backend.store();
    }

    void addTo(Routes routes) {
        Guard<Request> read = ConfigRoutes.USER_READS;
        routes.add(HttpMethod.GET, read, this::list, V2 + "/list", V3 + "/list")
                .addWhen("search", HttpMethod.GET, read, this::list, V1)
                .add(HttpMethod.GET, read, this::detail, V1, V2, V3)
                .add(HttpMethod.GET, read, this::previous, V1 + "/previous", V2 + "/previous", V3 + "/previous")
                .add(HttpMethod.GET, read, this::beforeAndAfter, V2 + "/detail", V3 + "/detail")
                .add(HttpMethod.POST, ConfigRoutes.USER_WRITES, this::restore, V3 + "/restore");
    }

    private void list(Request request, Response response) {
        ConfigKey key = request.configKey();
        Page asked = Page.of(request.fields(), 100);
        Page page = new Page(asked.number(), Math.max(1, Math.min(asked.size(), MAX_PAGE_SIZE)));
        response.after(store.history(key, page.skip(), page.size()), found -> {
            Json.Writer items = Shapes.objects(found.changes(), change -> out -> {
                write(out, request.api(), key, change);
                if (request.api() != Api.V3) out.writeStringField("extInfo", extInfo(change.config()));
            });
            response.dataLater(() -> Json.object(page.members(found.total(), items)));
        });
    }

    private void detail(Request request, Response response) {
        ConfigKey key = request.configKey();
        long id = entryId(request);
        response.after(store.change(key, id), found -> show(request, response, found, noEntry(id)));
    }

    /** The latest change of the config or variant with this id: the version before the present one, if it had one. */
    private void previous(Request request, Response response) {
        ConfigKey key = request.configKey();
        long id = request.fields().whole("id", 0, Long.MAX_VALUE);
        String grayName = store.index().versions(key).grays().stream()
                .filter(variant -> variant.id() == id)
                .map(Config::grayName)
                .findAny()
                .orElse(Gray.FORMAL);
        response.after(
                new HistoryWalk(store, key, grayName).latest(),
                found -> show(request, response, found, Fault.NOT_FOUND.because("the config has no history")));
    }

    /** Before v3, scripts tell by an empty answer that there is no such entry. */
    private void show(Request request, Response response, Optional<Change> found, Refusal inV3) {
        if (found.isPresent()) response.data(withContent(request.api(), request.configKey(), found.get()));
        else if (request.api() == Api.V1) response.text("");
        else if (request.api() == Api.V2) response.data(Shapes.NULL);
        else throw inV3;
    }

    private void beforeAndAfter(Request request, Response response) {
        ConfigKey key = request.configKey();
        response.after(asked(request, key), change -> {
            HistoryWalk walk = new HistoryWalk(store, key, change.config().grayName());
            Config before = change.kind() == Change.Kind.CREATE ? null : change.config();
            response.after(
                    walk.resultOf(change),
                    after -> response.dataLater(() -> Json.object(out -> {
                        write(out, request.api(), key, change);
                        writeSide(out, "original", "originalExtInfo", before);
                        writeSide(out, "updated", "updateExtInfo", after.orElse(null));
                    })));
        });
    }

    /** Publishes the version that the entry shows, whatever its kind: going back to a creation never deletes. */
    private void restore(Request request, Response response) {
        ConfigKey key = request.configKey();
        String casMd5 = ConfigRoutes.headerOrParameter(request, "casMd5");
        Author author = ConfigRoutes.author(request);
        response.trueAfter(asked(request, key)
                .thenCompose(change -> backend.publish(
                        backend.revival(key, change.config(), change.config().gray(), author, casMd5))));
    }

    private CompletableFuture<Change> asked(Request request, ConfigKey key) {
        long id = entryId(request);
        return store.change(key, id).thenApply(found -> found.orElseThrow(() -> noEntry(id)));
    }

    private static long entryId(Request request) {
        return request.fields().whole("nid", 1, Long.MAX_VALUE);
    }

    private static Refusal noEntry(long id) {
        return Fault.NOT_FOUND.because("the config's history has no entry " + id);
    }

    private ByteString withContent(Api api, ConfigKey key, Change change) {
        return backend.json().withContent(change.config(), out -> {
            write(out, api, key, change);
            out.writeStringField("extInfo", extInfo(change.config()));
        });
    }

    private void write(JsonGenerator out, Api api, ConfigKey key, Change change) throws IOException {
        Config config = change.config();
        Shapes.summary(out, api, change.id(), key, config, backend.type(key, config));
        String operation = switch (change.kind()) {
            case CREATE -> "I";
            case UPDATE -> "U";
            case DELETE -> "D";
        };
        out.writeStringField("opType", operation);
        out.writeStringField("publishType", config.gray() == null ? "formal" : "gray");
        out.writeStringField("grayName", config.grayName());
        out.writeStringField("srcUser", change.author().user());
        out.writeStringField("srcIp", change.author().ip());
        if (api == Api.V3) {
            Shapes.times(out, change.timeMs(), change.timeMs());
        } else {
            String time = Instant.ofEpochMilli(change.timeMs()).toString();
            out.writeNumberField("lastId", -1);
            out.writeStringField("createdTime", time);
            out.writeStringField("lastModifiedTime", time);
        }
    }

    private static void writeSide(JsonGenerator out, String side, String extName, @Nullable Config config)
            throws IOException {
        out.writeStringField(side + "Md5", Config.md5OrEmpty(config));
        Json.text(out, side + "Content", config == null ? ByteString.EMPTY : config.content());
        out.writeStringField(
                side + "EncryptedDataKey",
                config == null ? "" : config.attributes().encryptedDataKey());
        out.writeStringField(extName, config == null ? "" : extInfo(config));
    }

    /** The attributes as Nacos gives them: JSON inside a string, under the names of its columns. */
    private static String extInfo(Config config) {
        Attributes attributes = config.attributes();
        Gray gray = config.gray();
        Map<String, String> info = new TreeMap<>(Map.of(
                "type", attributes.type(),
                "config_tags", attributes.tags(),
                "c_desc", attributes.description(),
                "c_use", attributes.use(),
                "effect", attributes.effect(),
                "c_schema", attributes.schema(),
                "src_user", config.author().user(),
                "gray_name", config.grayName(),
                "gray_rule", gray == null ? "" : Shapes.rule(gray)));
        info.values().removeIf(String::isEmpty);
        return Json.object(out -> {
                    for (Map.Entry<String, String> entry : info.entrySet())
                        out.writeStringField(entry.getKey(), entry.getValue());
                })
                .toStringUtf8();
    }
}

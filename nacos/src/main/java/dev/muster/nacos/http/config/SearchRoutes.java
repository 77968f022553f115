package dev.muster.nacos.http.config;

import static dev.muster.access.Action.READ;

import com.google.protobuf.ByteString;
import dev.muster.access.Caller;
import dev.muster.config.Config;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.config.UnsureException;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.Namespaces;
import dev.muster.nacos.wire.Page;
import dev.muster.nacos.wire.Resources;
import io.vertx.core.Context;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;

/** Lists the configs of a namespace that the caller may read, by group and data id. The work is done off the event loop. */
final class SearchRoutes {
    private static final long MAX_PAGE_BYTES = 32 << 20;

    /** About what the summary of one config takes in a reply. */
    private static final int SUMMARY_BYTES = 256;

    private record Found(int total, List<Map.Entry<ConfigKey, Config>> page) {}

    private final Context context;
    private final ConfigStore store;

    SearchRoutes(Context context, ConfigStore store) {
        this.context = context;
        this.store = store;
    }

    void addTo(Routes routes) {
        Guard<Request> user = Guard.anyUser(READ);
        routes.addWhen("search", HttpMethod.GET, user, this::search, ConfigRoutes.V1)
                .add(HttpMethod.GET, user, this::search, ConfigRoutes.ADMIN + "/list")
                .add(HttpMethod.GET, user, this::searchDetail, "/v2/cs/config/searchDetail")
                .add(
                        HttpMethod.GET,
                        user,
                        this::all,
                        "/v1/cs/history/configs",
                        "/v2/cs/history/configs",
                        "/v3/admin/cs/history/configs");
    }

    private void search(Request request, Response response) {
        response.dataLater(page(request, request.api()));
    }

    /** This route of v2 has the parameters and the reply of v1. */
    private void searchDetail(Request request, Response response) {
        Fields fields = request.fields();
        Api api = fields.has("namespaceId") ? Api.V2 : Api.V1;
        context.executeBlocking(page(request, api), false).onComplete(response::json, response::refuse);
    }

    private Callable<ByteString> page(Request request, Api api) {
        Fields fields = request.fields();
        String mode = fields.text("search", "blur").toLowerCase(Locale.ROOT);
        if (!mode.equals("blur") && !mode.equals("accurate")) throw Fields.invalid("search", "accurate or blur", mode);
        String namespace = Namespaces.visible(request.caller(), NameRule.namespace(fields, api.configNamespace()));
        ConfigFilter filter = new ConfigFilter(fields, api, mode.equals("blur"));
        Page page = Page.of(fields, 100);
        boolean withContent = api != Api.V3;
        return () -> {
            ConfigIndex index = indexWith(namespace);
            Found found = find(index.in(namespace), filter, request.caller(), page, withContent);
            return Json.object(page.members(found.total, Shapes.objects(found.page, entry -> out -> {
                Config config = entry.getValue();
                Shapes.summary(out, api, entry.getKey(), config);
                if (withContent) {
                    Json.text(out, "content", config.content());
                    out.writeStringField("encryptedDataKey", config.attributes().encryptedDataKey());
                } else {
                    Shapes.times(out, config.createdMs(), config.modifiedMs());
                    out.writeStringField("desc", config.attributes().description());
                    out.writeStringField("configTags", config.attributes().tags());
                    out.writeNumberField(
                            "grayCount", index.versions(entry.getKey()).grays().size());
                }
            })));
        };
    }

    /** A node that is behind lists what it has, but does not call a namespace empty. */
    private ConfigIndex indexWith(String namespace) {
        boolean behind = store.isBehind();
        ConfigIndex index = store.index();
        if (behind && index.in(namespace).isEmpty()) throw new UnsureException();
        return index;
    }

    private static Found find(
            Map<ConfigKey, Config> configs, ConfigFilter filter, Caller caller, Page page, boolean withContent) {
        List<Map.Entry<ConfigKey, Config>> shown = new ArrayList<>();
        int total = 0;
        long bytes = 0;
        for (Map.Entry<ConfigKey, Config> entry : configs.entrySet()) {
            Config config = entry.getValue();
            if (!caller.may(READ, Resources.of(entry.getKey())) || !filter.matches(entry.getKey(), config)) continue;
            if (total++ < page.skip() || shown.size() == page.size()) continue;
            shown.add(entry);
            bytes += SUMMARY_BYTES
                    + config.attributes().length()
                    + (withContent ? config.content().size() : 0);
            if (bytes > MAX_PAGE_BYTES) {
                throw Fault.INVALID.because(
                        "the page would have over " + MAX_PAGE_BYTES + " bytes; ask for a smaller pageSize");
            }
        }
        return new Found(total, shown);
    }

    private void all(Request request, Response response) {
        Api api = request.api();
        String namespace =
                Namespaces.visible(request.caller(), NameRule.namespace(request.fields(), api.configNamespace()));
        response.dataLater(() -> {
            List<Map.Entry<ConfigKey, Config>> readable = indexWith(namespace).in(namespace).entrySet().stream()
                    .filter(entry -> request.caller().may(READ, Resources.of(entry.getKey())))
                    .toList();
            return Shapes.array(Shapes.objects(readable, entry -> out -> {
                Config config = entry.getValue();
                Shapes.summary(out, api, entry.getKey(), config);
                if (api == Api.V3) Shapes.times(out, config.createdMs(), config.modifiedMs());
                else out.writeNumberField("lastModified", config.modifiedMs());
            }));
        });
    }
}

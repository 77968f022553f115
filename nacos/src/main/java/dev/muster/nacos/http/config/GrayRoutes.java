package dev.muster.nacos.http.config;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.config.Gray;
import dev.muster.config.Publication;
import dev.muster.config.UnsureException;
import dev.muster.config.Versions;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Replies;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.GrayRequests;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Refusal;
import io.vertx.core.http.HttpMethod;

/** Showing, stopping and promoting gray variants. They are published as any config is. */
final class GrayRoutes {
    private static final String BETA = ConfigRoutes.ADMIN + "/beta";
    private static final String GRAY = ConfigRoutes.ADMIN + "/gray";

    private final ConfigBackend backend;
    private final ConfigStore store;

    GrayRoutes(ConfigBackend backend) {
        this.backend = backend;
        this.store = backend.store();
    }

    void addTo(Routes routes) {
        Guard<Request> read = ConfigRoutes.USER_READS;
        Guard<Request> write = ConfigRoutes.USER_WRITES;
        routes.addWhen("beta", HttpMethod.GET, read, this::beta, ConfigRoutes.V1)
                .addWhen("beta", HttpMethod.DELETE, write, this::stopBeta, ConfigRoutes.V1)
                .add(HttpMethod.GET, read, this::beta, BETA)
                .add(HttpMethod.DELETE, write, this::stopBeta, BETA)
                .add(HttpMethod.GET, read, this::list, GRAY + "/list")
                .add(HttpMethod.DELETE, write, this::stop, GRAY)
                .add(HttpMethod.POST, write, this::promote, GRAY + "/promote");
    }

    private void beta(Request request, Response response) {
        ConfigKey key = request.configKey();
        boolean behind = store.isBehind();
        Config beta = store.versions(key).named(Gray.BETA);
        if (beta == null && behind) throw new UnsureException();
        if (beta == null && request.api() != Api.V1) throw Fault.NOT_FOUND.because("the config is not in beta");
        Replies.wrapped(
                request, response, "query beta ok", beta == null ? Shapes.NULL : show(request.api(), key, beta));
    }

    private void stopBeta(Request request, Response response) {
        response.after(
                store.removeGray(request.configKey(), Gray.BETA, ConfigRoutes.author(request)),
                stopped -> Replies.wrapped(request, response, "stop beta ok", Shapes.TRUE));
    }

    private void list(Request request, Response response) {
        ConfigKey key = request.configKey();
        Versions versions = store.versions(key);
        response.dataLater(() -> {
            ByteString array = ByteString.copyFromUtf8("[");
            for (Config variant : versions.grays()) {
                if (array.size() > 1) array = array.concat(ByteString.copyFromUtf8(","));
                array = array.concat(show(Api.V3, key, variant));
            }
            return array.concat(ByteString.copyFromUtf8("]"));
        });
    }

    private void stop(Request request, Response response) {
        response.trueAfter(store.removeGray(request.configKey(), grayName(request), ConfigRoutes.author(request)));
    }

    /** Two writes, in the order in which the variant's clients never see the old formal content, and a repeat finishes. */
    private void promote(Request request, Response response) {
        ConfigKey key = request.configKey();
        String grayName = grayName(request);
        if (store.isBehind()) throw Fault.UNAVAILABLE.because("this node may not have the latest variant; try another");
        Versions versions = store.index().versions(key);
        Config variant = versions.named(grayName);
        if (variant == null) throw Fault.NOT_FOUND.because("the config has no variant " + Refusal.quote(grayName));
        if (!request.fields().text("grayMd5", variant.md5()).equalsIgnoreCase(variant.md5())) {
            throw Fault.CONFLICT.because("the variant no longer has the md5 given in grayMd5");
        }
        Publication formal = backend.revival(
                key, variant, null, ConfigRoutes.author(request), ConfigRoutes.headerOrParameter(request, "casMd5"));
        response.trueAfter(
                backend.publish(formal).thenCompose(published -> store.removeGray(key, grayName, formal.author())));
    }

    private static String grayName(Request request) {
        String name = GrayRequests.name(request.fields());
        if (name.isEmpty()) throw request.fields().lacking("grayName");
        return name;
    }

    private ByteString show(Api api, ConfigKey key, Config variant) {
        Gray gray = requireNonNull(variant.gray());
        return backend.json().withContent(variant, out -> {
            Shapes.summary(out, api, variant.id(), key, variant, backend.type(key, variant));
            Shapes.details(out, variant);
            out.writeStringField("grayName", gray.name());
            out.writeStringField("grayRule", Shapes.rule(gray));
            if (gray.type().equals(Gray.BETA)) out.writeStringField("betaIps", gray.expression());
            if (gray.type().equals(Gray.TAG)) out.writeStringField("tag", gray.expression());
        });
    }
}

package dev.muster.server.admin;

import com.google.protobuf.ByteString;
import dev.muster.access.accounts.AccountFormat;
import dev.muster.config.Item;
import dev.muster.config.embedded.ItemFormat;
import dev.muster.server.migrate.Store;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The node's end of {@code muster config migrate}: each method of its {@link Store} as a route. */
public final class StoreRoutes {
    public static final String DUMP = "store/dump";
    public static final String LOAD = "store/load";
    public static final String REMOVE_NAMESPACE = "store/remove-namespace";
    public static final String ACCOUNTS = "store/accounts";
    public static final String REPLACE_ACCOUNTS = "store/replace-accounts";

    /** Room for one config with all its variants at the largest size, and a batch. */
    private static final long MAX_BODY_BYTES = 160 << 20;

    private interface Write {
        void run(byte[] body) throws IOException;
    }

    private final Vertx vertx;
    private final Store store;
    private final Downloads downloads;

    StoreRoutes(Vertx vertx, Store store, Downloads downloads) {
        this.vertx = vertx;
        this.store = store;
        this.downloads = downloads;
    }

    /** For a request that has proved the secret. Returns false if the route is not one of these. */
    boolean handle(String route, HttpServerRequest request) {
        switch (route) {
            case DUMP -> downloads.send(request.response(), out -> store.dump(item -> ItemFormat.write(item, out)));
            case ACCOUNTS ->
                downloads.send(
                        request.response(),
                        out -> AccountFormat.dump(store.accounts()).writeTo(out));
            case LOAD -> write(request, body -> store.load(items(new ByteArrayInputStream(body))));
            case REMOVE_NAMESPACE ->
                write(
                        request,
                        body -> store.removeNamespace(ByteString.copyFrom(body).toStringUtf8()));
            case REPLACE_ACCOUNTS ->
                write(request, body -> store.replaceAccounts(AccountFormat.parse(ByteString.copyFrom(body))));
            default -> {
                return false;
            }
        }
        return true;
    }

    private void write(HttpServerRequest request, Write write) {
        String length = Objects.toString(request.getHeader(HttpHeaders.CONTENT_LENGTH));
        if (!length.matches("\\d{1,10}") || Long.parseLong(length) > MAX_BODY_BYTES) {
            AdminRoutes.answer(
                    request.response(),
                    413,
                    "a request must state its length, of at most " + MAX_BODY_BYTES + " bytes");
            return;
        }
        String signed = request.getParam(Challenges.BODY_PARAMETER);
        request.body()
                .compose(buffer -> vertx.executeBlocking(
                        () -> {
                            byte[] body = buffer.getBytes();
                            if (!Challenges.digest(body).equals(signed)) return false;
                            write.run(body);
                            return true;
                        },
                        false))
                .onSuccess(intact -> AdminRoutes.answer(
                        request.response(),
                        intact ? 200 : 403,
                        intact ? "" : "the body is not the one that was signed"))
                .onFailure(
                        failure -> AdminRoutes.answer(request.response(), 503, String.valueOf(failure.getMessage())));
    }

    private static List<Item> items(InputStream in) throws IOException {
        List<Item> items = new ArrayList<>();
        for (Item item; (item = ItemFormat.read(in)) != null; ) items.add(item);
        return items;
    }
}

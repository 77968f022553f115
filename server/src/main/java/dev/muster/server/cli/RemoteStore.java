package dev.muster.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.muster.access.accounts.AccountFormat;
import dev.muster.access.accounts.Accounts;
import dev.muster.cluster.NodeAddress;
import dev.muster.config.Item;
import dev.muster.config.embedded.ItemFormat;
import dev.muster.server.admin.StoreRoutes;
import dev.muster.server.migrate.Store;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** The store of a running node, through its {@link StoreRoutes}. */
final class RemoteStore implements Store {
    private static final int BUFFER_BYTES = 256 * 1024;

    private final AdminClient client;
    private final NodeAddress node;

    RemoteStore(AdminClient client, NodeAddress node) {
        this.client = client;
        this.node = node;
    }

    @Override
    public void dump(Sink sink) throws IOException {
        try (InputStream in = new BufferedInputStream(client.manage(node, StoreRoutes.DUMP), BUFFER_BYTES)) {
            for (Item item; (item = ItemFormat.read(in)) != null; ) sink.accept(item);
        }
    }

    @Override
    public void load(List<Item> items) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (Item item : items) ItemFormat.write(item, body);
        client.upload(node, StoreRoutes.LOAD, body.toByteArray());
    }

    @Override
    public void removeNamespace(String id) throws IOException {
        client.upload(node, StoreRoutes.REMOVE_NAMESPACE, id.getBytes(UTF_8));
    }

    @Override
    public Accounts accounts() throws IOException {
        try (InputStream in = client.manage(node, StoreRoutes.ACCOUNTS)) {
            return AccountFormat.parse(ByteString.readFrom(in));
        }
    }

    @Override
    public void replaceAccounts(Accounts accounts) throws IOException {
        client.upload(
                node, StoreRoutes.REPLACE_ACCOUNTS, AccountFormat.dump(accounts).toByteArray());
    }
}

package dev.muster.acceptance.sdk;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.config.listener.AbstractListener;
import com.alibaba.nacos.api.exception.NacosException;
import dev.muster.acceptance.harness.NacosApi;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Every content that a config listener was given, with null for a removal. */
public final class Contents extends AbstractListener {
    private final List<String> received = new CopyOnWriteArrayList<>();

    /** Listens for changes from the present content on. */
    public static Contents listen(ConfigService client, String dataId) throws NacosException {
        var contents = new Contents();
        // The SDK takes the md5 to listen with from the snapshot that a read leaves.
        client.getConfig(dataId, NacosApi.GROUP, Clients.TIMEOUT_MS);
        client.addListener(dataId, NacosApi.GROUP, contents);
        return contents;
    }

    @Override
    public void receiveConfigInfo(String content) {
        received.add(content);
    }

    public List<String> received() {
        return received;
    }

    public void awaitExactly(String... contents) {
        eventually(() -> assertThat(received).containsExactly(contents));
    }
}

package dev.muster.nacos.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.muster.config.Attributes;
import dev.muster.config.Author;
import dev.muster.config.Config;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigListeners;
import dev.muster.config.ConfigStore;
import dev.muster.config.Gray;
import dev.muster.config.UnsureException;
import dev.muster.config.Versions;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConfigBackendTest {
    private static final ConfigKey KEY = new ConfigKey("public", "G", "app.yaml");
    private static final Config TAGGED = new Config(
            1,
            ByteString.EMPTY,
            "md5",
            Attributes.ofVariant("", ""),
            new Author("ops", "127.0.0.1"),
            0,
            0,
            Gray.tag("blue"));

    private static ConfigBackend behind(boolean lacksLatest) {
        InvocationHandler answers = (store, method, arguments) -> switch (method.getName()) {
            case "index" -> ConfigIndex.EMPTY.with(new Versions(KEY, null, List.of(TAGGED)));
            case "isBehind" -> true;
            case "lacksLatest" -> lacksLatest;
            default -> InvocationHandler.invokeDefault(store, method, arguments);
        };
        Object store =
                Proxy.newProxyInstance(ConfigStore.class.getClassLoader(), new Class<?>[] {ConfigStore.class}, answers);
        return ConfigBackend.of((ConfigStore) store, new ConfigListeners());
    }

    @Test
    void aNodeThatIsBehindServesAVariantUnlessItKnowsItToBeOld() {
        assertThat(behind(false).read(KEY, "", "", "blue")).isEqualTo(TAGGED);
        assertThat(behind(false).store().versions(KEY).grays()).containsExactly(TAGGED);
        assertThatThrownBy(() -> behind(true).read(KEY, "", "", "blue")).isInstanceOf(UnsureException.class);
        assertThatThrownBy(() -> behind(true).store().versions(KEY)).isInstanceOf(UnsureException.class);
    }
}

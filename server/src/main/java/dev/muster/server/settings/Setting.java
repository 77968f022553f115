package dev.muster.server.settings;

import java.util.List;
import java.util.stream.Stream;

/**
 * A setting that Muster reads, with the other names that Nacos or its container image has for it. A name in capitals is an
 * environment variable; each key can also be given as one, in capitals with underscores.
 */
public interface Setting {
    /** The key and then its aliases, split by spaces. */
    String spellings();

    /** The key and then its aliases; an earlier name beats a later one. */
    default List<String> names() {
        return List.of(spellings().split(" ", -1));
    }

    default String key() {
        return names().get(0);
    }

    static List<Setting> all() {
        return Stream.<Setting[]>of(
                        NodeSetting.values(),
                        DatabaseSetting.values(),
                        AccessSetting.values(),
                        PortSetting.values(),
                        ConsoleSetting.values(),
                        EtcdSetting.values(),
                        ZooKeeperSetting.values())
                .flatMap(Stream::of)
                .toList();
    }
}

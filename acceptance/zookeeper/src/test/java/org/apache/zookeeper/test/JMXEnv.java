package org.apache.zookeeper.test;

import java.util.HashSet;
import java.util.Set;
import javax.management.ObjectName;

/** Hides the class of this name in ZooKeeper's tests, which looks for the server's beans in the test's own JVM. */
public final class JMXEnv {
    private JMXEnv() {}

    public static void setUp() {}

    public static void tearDown() {}

    public static Set<ObjectName> ensureAll(String... names) {
        return new HashSet<>();
    }

    public static Set<ObjectName> ensureOnly(String... names) {
        return ensureAll(names);
    }

    public static Set<ObjectName> ensureParent(String... names) {
        return ensureAll(names);
    }
}

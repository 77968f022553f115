package dev.muster.bench.nacos;

import com.alibaba.nacos.api.naming.pojo.Instance;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The data that the rows read and write. */
final class Fixtures {
    static final int CONNECTIONS = 16;
    static final String GROUP = "DEFAULT_GROUP";
    static final String REVISION = "revision";
    static final int CONFIG_BYTES = 1024;

    private static final int INSTANCE_PORT = 80;
    private static final String FILLER = "some.setting.name=a-value-of-some-length\n";

    private Fixtures() {}

    /** Rises from call to call and from round to round, so that no write repeats what is stored. */
    static long nextRevision() {
        return System.nanoTime();
    }

    /** A name that no round has used. The last round's instances may not have left yet. */
    static String newName(String kind) {
        return kind + "-" + Long.toString(nextRevision(), 36);
    }

    /** A loopback address for each number, because the servers probe persistent instances. */
    static String ip(int number) {
        return "127." + (1 + (number >> 16)) + "." + (number >> 8 & 255) + "." + (number & 255);
    }

    static Instance instance(int number, long revision, boolean ephemeral) {
        var instance = new Instance();
        instance.setIp(ip(number));
        instance.setPort(INSTANCE_PORT);
        instance.setClusterName("DEFAULT");
        instance.setEphemeral(ephemeral);
        instance.setMetadata(new HashMap<>(Map.of("zone", "east", REVISION, Long.toString(revision))));
        return instance;
    }

    static List<Instance> instances(int first, int count) {
        return IntStream.range(first, first + count)
                .mapToObj(number -> instance(number, 1, true))
                .toList();
    }

    static long revisionOf(Instance instance) {
        return Long.parseLong(instance.getMetadata().getOrDefault(REVISION, "0"));
    }

    static String instanceTarget(String service, int number) {
        return "/nacos/v1/ns/instance?serviceName=" + service + "&ip=" + ip(number) + "&port=" + INSTANCE_PORT;
    }

    static String content(long revision, int bytes) {
        return (revision + "\n" + FILLER.repeat(bytes / FILLER.length() + 1)).substring(0, bytes);
    }

    static long revisionOf(String content) {
        return Long.parseLong(content, 0, content.indexOf('\n'), 10);
    }

    /** Checks a reply far more cheaply than parsing it would. */
    static int occurrences(String text, String part) {
        int count = 0;
        for (int at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length())) {
            count++;
        }
        return count;
    }

    static int hostsIn(String json) {
        return occurrences(json, "\"ip\":\"127.");
    }
}

package dev.muster.zookeeper.tree;

import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.Refusal;
import org.jspecify.annotations.Nullable;

/** The rules for the paths of znodes. */
public final class Paths {
    public static final String ROOT = "/";
    public static final String CONFIG = "/zookeeper/config";
    static final String SYSTEM = "/zookeeper";
    static final String QUOTA = "/zookeeper/quota";

    private Paths() {}

    static boolean isBuiltIn(String path) {
        return path.equals(ROOT) || path.equals(SYSTEM) || path.equals(QUOTA) || path.equals(CONFIG);
    }

    /** Asks less of the path than {@link #checked}, since ZooKeeper looks for the parent before it checks the rest. */
    static String parentOf(String path) throws Refusal {
        int slash = path.lastIndexOf('/');
        if (slash < 0 || path.indexOf('\0') >= 0) throw new Refusal(Code.BAD_ARGUMENTS);
        return slash == 0 ? ROOT : path.substring(0, slash);
    }

    static String nameOf(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Where the name that starts at {@code from} ends. */
    static int endOfName(String path, int from) {
        int slash = path.indexOf('/', from);
        return slash < 0 ? path.length() : slash;
    }

    static String checked(@Nullable String path) throws Refusal {
        if (path == null || !path.startsWith(ROOT)) throw new Refusal(Code.BAD_ARGUMENTS);
        if (path.length() == 1) return path;
        int dots = 0;
        int length = 0;
        for (int i = 1; i <= path.length(); i++) {
            char c = i == path.length() ? '/' : path.charAt(i);
            if (c == '/') {
                if (length == dots && length <= 2) throw new Refusal(Code.BAD_ARGUMENTS);
                dots = 0;
                length = 0;
                continue;
            }
            if (Character.isISOControl(c) || (c >= 0xd800 && c <= 0xf8ff) || c >= 0xfff0)
                throw new Refusal(Code.BAD_ARGUMENTS);
            if (c == '.') dots++;
            length++;
        }
        return path;
    }

    /** Ten places, of which a minus takes one once the counter has wrapped. */
    static String sequential(String prefix, int counter) {
        String digits = Long.toString(Math.abs((long) counter));
        String sign = counter < 0 ? "-" : "";
        return prefix + sign + "0".repeat(Math.max(0, 10 - sign.length() - digits.length())) + digits;
    }
}

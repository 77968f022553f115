package dev.muster.access.rights;

import dev.muster.access.Resource;
import org.jspecify.annotations.Nullable;

/**
 * The resource of a permission: {@code namespace:group:kind/name}. Each part is matched by itself, so a name with colons
 * in it cannot pose as a group or a namespace.
 */
public final class ResourcePattern {
    private static final String DEFAULT_NAMESPACE = "public";

    private final Glob namespace;
    private final Glob group;
    private final Glob kindAndName;

    private ResourcePattern(String namespace, String group, String kindAndName) {
        this.namespace = new Glob(namespace.isEmpty() ? DEFAULT_NAMESPACE : namespace);
        this.group = new Glob(group);
        this.kindAndName = new Glob(kindAndName);
    }

    /** Null for text that names no resource, such as Nacos's {@code console/users}, which allows nothing there either. */
    public static @Nullable ResourcePattern parse(String text) {
        int groupStart = text.indexOf(':') + 1;
        // Groups and names may both hold colons, but only the last part holds a slash.
        int slash = text.indexOf('/');
        int groupEnd = text.lastIndexOf(':', slash < 0 ? text.length() : slash);
        if (groupEnd < groupStart) {
            // A final * takes in the parts that are left out.
            return text.endsWith("*") && slash < 0 ? parse(text + ":*") : null;
        }
        String last = text.substring(groupEnd + 1);
        int star = last.indexOf('*');
        String start = star < 0 ? last : last.substring(0, star);
        for (Resource.Kind kind : Resource.Kind.values()) {
            String prefix = new Resource(kind, "", "", "").kindAndName();
            if (start.startsWith(prefix) || (star >= 0 && prefix.startsWith(start)))
                return new ResourcePattern(
                        text.substring(0, groupStart - 1), text.substring(groupStart, groupEnd), last);
        }
        return null;
    }

    boolean matches(Resource resource) {
        return namespace.matches(resource.namespace())
                && group.matches(resource.group())
                && (kindAndName.matchesAll() || kindAndName.matches(resource.kindAndName()));
    }

    boolean reaches(String someNamespace) {
        return namespace.matches(someNamespace);
    }
}

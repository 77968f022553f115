package dev.muster.config;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is served under one key. A variant may exist without a formal version.
 *
 * @param grays in the order in which they are tried, whatever order they are given in
 */
public record Versions(ConfigKey key, @Nullable Config formal, List<Config> grays) {
    private static final Comparator<Config> BY_PRIORITY =
            Comparator.comparingInt(Versions::priority).reversed().thenComparing(Config::grayName);

    public Versions {
        grays = grays.isEmpty() ? List.of() : grays.stream().sorted(BY_PRIORITY).toList();
    }

    public boolean isEmpty() {
        return formal == null && grays.isEmpty();
    }

    /** The variants, and last the formal version. */
    public List<Config> all() {
        return Stream.concat(grays.stream(), Stream.ofNullable(formal)).toList();
    }

    /** A variant, or for {@link Gray#FORMAL} the formal version. */
    public @Nullable Config named(String grayName) {
        if (grayName.equals(Gray.FORMAL)) return formal;
        for (Config gray : grays) if (gray.grayName().equals(grayName)) return gray;
        return null;
    }

    /** What a client at {@code ip} gets. {@code tag} is empty if it has none. */
    public @Nullable Config servedTo(String ip, String tag) {
        for (Config variant : grays) {
            Gray gray = variant.gray();
            if (gray != null && gray.matches(ip, tag)) return variant;
        }
        return formal;
    }

    /** With {@code version} under that name, or with nothing there if it is null. */
    public Versions with(String grayName, @Nullable Config version) {
        if (grayName.equals(Gray.FORMAL)) return new Versions(key, version, grays);
        Stream<Config> others = grays.stream().filter(gray -> !gray.grayName().equals(grayName));
        return new Versions(
                key, formal, Stream.concat(others, Stream.ofNullable(version)).toList());
    }

    /** As {@link Config#sameAs}, for every version. */
    public boolean sameAs(Versions other) {
        List<Config> all = all();
        return all.size() == other.all().size()
                && all.stream().allMatch(version -> version.sameAs(other.named(version.grayName())));
    }

    private static int priority(Config variant) {
        Gray gray = variant.gray();
        return gray == null ? 0 : gray.priority();
    }
}

package dev.muster.naming;

/**
 * How the persistent instances in one cluster of a service are checked.
 *
 * @param checkPort probed instead of the instance's port, unless {@code useInstancePort}
 */
public record ClusterSettings(
        Check check,
        int checkPort,
        boolean useInstancePort,
        String httpPath,
        Metadata httpHeaders,
        int httpStatus,
        Metadata metadata) {

    public static final ClusterSettings DEFAULT =
            new ClusterSettings(Check.TCP, 80, true, "", Metadata.EMPTY, 200, Metadata.EMPTY);

    public enum Check {
        TCP,
        HTTP,
        NONE
    }
}
